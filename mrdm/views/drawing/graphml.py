"""The whole lattice as GraphML, written as text: networkx would first build it twice in memory."""

from collections.abc import Iterator
from html import escape

import numpy as np

from mrdm.storage.queries import QuerySet
from mrdm.views.covers import cover_edges
from mrdm.views.drawing.markup import writable, xml_text
from mrdm.views.listing import query_columns

_TYPES = {str: "string", int: "long", float: "double"}


def graphml_lines(queries: QuerySet) -> Iterator[str]:
    columns = query_columns(queries, np.arange(len(queries)))
    nodes = columns.pop("id")
    columns["query"] = list(map(xml_text, columns["query"]))
    yield '<?xml version="1.0" encoding="UTF-8"?>\n'
    yield '<graphml xmlns="http://graphml.graphdrawing.org/xmlns">\n'
    for key, (name, column) in enumerate(columns.items() if nodes else ()):
        named = f'attr.name="{escape(writable(name))}" attr.type="{_TYPES[type(column[0])]}"'
        yield f'<key id="d{key}" for="node" {named}/>\n'
    yield '<graph edgedefault="directed">\n'
    cells = "".join(f'<data key="d{key}">{{}}</data>' for key in range(len(columns)))
    yield from map(
        f'<node id="{{}}">{cells}</node>\n'.format, nodes, *columns.values(), strict=True
    )
    yield from map(
        '<edge source="{}" target="{}"/>\n'.format, *cover_edges(queries).T.tolist(), strict=True
    )
    yield "</graph>\n</graphml>\n"
