"""Tables of queries and rules, for a terminal."""

import sys
from collections.abc import Mapping, Sequence
from io import TextIOWrapper
from typing import TextIO

import click

lazy from mrdm.api.result import Result, Selection
lazy from mrdm.views.listing import class_column
lazy from mrdm.views.ranking import Measure, default_measure
lazy from mrdm.views.rules import Rules

TOP = 10
MOST_CLASSES = 12  # that fit a terminal
_STYLES = {"wracc": ".3f", "chi2": ".1f", "lift": ".2f", "size": "d"}

top_option = click.option(
    "--top",
    type=click.IntRange(0),
    metavar="N",
    help=f"How many to list; 0 for all.  [default: {TOP} in a table, else all]",
)
dialect_option = click.option(
    "--dialect",
    metavar="NAME",
    help="Of SQL: sqlite, duckdb or postgres.  [default: that of the tables, else duckdb]",
)


def utf8_stdout() -> TextIO:
    """What is redirected to a file is UTF-8, whatever the terminal speaks."""
    if isinstance(sys.stdout, TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")
    return sys.stdout


def print_table(columns: Mapping[str, Sequence[str]]) -> None:
    """Every column is set to the right, except the last."""
    *figures, texts = [[title, *cells] for title, cells in columns.items()]
    widths = [max(map(len, column)) for column in figures]
    lines = [
        "  ".join([*map(str.rjust, cells, widths, strict=False), text])
        for *cells, text in zip(*figures, texts, strict=True)
    ]
    click.echo("\n".join(lines))


def print_top(result: Result) -> None:
    print_queries(result.select(top=TOP))


def print_queries(selection: Selection, sort: Measure | None = None) -> None:
    columns = selection.columns()
    measure = sort or default_measure(selection.result.queries)
    table = {"count": _cells(columns["count"], "d"), "support": _cells(columns["support"], ".1%")}
    classes = selection.result.classes
    for name in classes if len(classes) <= MOST_CLASSES else ():
        title = class_column(name) if name in columns or not name[0].isalpha() else name
        table[title] = _cells(columns[class_column(name)], "d")
    if measure in _STYLES:
        table[measure] = _cells(columns[measure], _STYLES[measure])
    print_table(table | {name: columns[name] for name in ("smarts", "query") if name in columns})


def print_rules(rules: Rules) -> None:
    styles = {"count": "d", "support": ".1%", "confidence": ".1%", "lift": ".2f"}
    table = {name: _cells(rules.columns[name], style) for name, style in styles.items()}
    print_table(table | {"rule": list(map(str, rules))})


def _cells(numbers: list[float], style: str) -> list[str]:
    return [format(number, style) for number in numbers]
