"""Tables for Jupyter."""

from html import escape

from mrdm.views.listing import Columns

ROWS = 20


def html_table(columns: Columns, caption: str) -> str:
    """The first rows. Jupyter's MathJax is told to leave a `$` in a constant alone."""
    head = "".join(f"<th>{escape(name)}</th>" for name in columns)
    rows = zip(*(column[:ROWS] for column in columns.values()), strict=True)
    body = "".join(f"<tr>{''.join(map(_cell, row))}</tr>" for row in rows)
    return (
        f'<div class="tex2jax_ignore mathjax_ignore"><p>{escape(caption)}</p>'
        f"<table><thead><tr>{head}</tr></thead><tbody>{body}</tbody></table></div>"
    )


def _cell(value: object) -> str:
    if isinstance(value, str):
        return f'<td style="text-align:left"><code>{escape(value)}</code></td>'
    if isinstance(value, float):
        return f"<td>{value:.1e}</td>" if 0 < abs(value) < 5e-4 else f"<td>{value:.3f}</td>"
    return f"<td>{'' if value is None else value}</td>"
