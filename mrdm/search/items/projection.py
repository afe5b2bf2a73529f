"""The rows of a query, as the items that they have: a conditional database, in LCM's terms.

Below `parent(A,B), male(B)`, it has the rows of bill and jim, and the items that some of them have.
"""

import cython

if not cython.compiled:
    from mrdm.runtime.buffers import Buffer
    from mrdm.search.items.arrays import Blocks, Items, RowSets
    from mrdm.search.nodes import Node


class Projection(Node):
    """Which rows have which items, by block in `row_sets` and by item in `extents`.

    A *block* is up to 64 rows, so that a set of its rows is one word. The query is the stem with
    the items in `added`.
    """

    def __init__(self) -> None:
        self.added = Buffer()
        self.blocks = Blocks()
        self.row_sets = RowSets()
        self.items = Items()
        self.extents = RowSets()
