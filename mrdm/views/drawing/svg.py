"""A picture as SVG. It has no background, and reads on a light page and on a dark one."""

from collections.abc import Iterator

from rich.cells import cell_len

from mrdm.views.drawing.layout import Point, lay_out
from mrdm.views.drawing.markup import writable, xml_text
from mrdm.views.drawing.picture import ACCENT, BORDER, FILL, GREY, INK, Box, Picture

_FONT = 'font-family="Menlo, Consolas, \'DejaVu Sans Mono\', monospace" font-size="13"'
_CHARACTER = 7.9
_LINE = 17
_MARGIN = 8


def svg_text(picture: Picture) -> str:
    sizes = list(map(_size, picture.boxes))
    layout = lay_out(sizes, picture.edges)
    top = 2 * _LINE if picture.caption else 0
    width = round(max(layout.width, len(picture.caption) * _CHARACTER)) + 2 * _MARGIN
    height = round(layout.height) + top + 2 * _MARGIN
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" '
        f'viewBox="{-_MARGIN} {-_MARGIN - top} {width} {height}" {_FONT}>',
        f'<g fill="none" stroke="{GREY}" stroke-width="1.3">',
        *map(_curve, layout.curves),
        "</g>",
    ]
    if picture.caption:
        parts.append(f'<text y="{-_LINE}" fill="{GREY}">{picture.caption}</text>')
    for box, centre, size in zip(picture.boxes, layout.centres, sizes, strict=True):
        parts += _box(box, centre, size)
    return "\n".join([*parts, "</svg>\n"])


def _size(box: Box) -> Point:
    lines = box.lines + box.counts
    columns = max(cell_len(writable(line)) for line in lines)
    return columns * _CHARACTER + 2 * _MARGIN, len(lines) * _LINE + 1.5 * _MARGIN


def _curve(points: list[Point]) -> str:
    start, *rest = (f"{x:.1f},{y:.1f}" for x, y in points)
    return f'<path d="M{start} C{" ".join(rest)}"/>'


def _box(box: Box, centre: Point, size: Point) -> Iterator[str]:
    (x, y), (width, height) = centre, size
    yield f'<g data-query="{box.query}" text-anchor="middle">'
    yield f"<title>{xml_text(box.text)}</title>"
    yield (
        f'<rect x="{x - width / 2:.1f}" y="{y - height / 2:.1f}" width="{width:.1f}" '
        f'height="{height:.1f}" rx="6" fill="{FILL}" stroke="{BORDER}"/>'
    )
    for row, line in enumerate(box.lines + box.counts):
        baseline = y - height / 2 + (row + 1) * _LINE + 2
        colour = INK if row < len(box.lines) else ACCENT
        place = f'x="{x:.1f}" y="{baseline:.1f}"'
        yield f'<text {place} fill="{colour}" xml:space="preserve">{xml_text(line)}</text>'
    yield "</g>"
