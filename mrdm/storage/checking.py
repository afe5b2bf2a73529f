"""Whether queries that came from a file are in their language, which the kernels take on trust."""

import cython
from cython.cimports.mrdm.runtime.bits import EVERY_BIT

from mrdm.storage.queries import QuerySet

if not cython.compiled:
    from mrdm.queries.alphabet import Alphabet
    from mrdm.queries.linking import Linker
    from mrdm.queries.shelf import Shelf


def first_stray(queries: QuerySet) -> int | None:
    """The index of the first query that is not linked, or not connected where it has to be."""
    alphabet: Alphabet = queries.alphabet()
    shelf: Shelf = Shelf(queries)
    linker: Linker = Linker(alphabet.key_arity)
    connected: cython.bint = queries.header.language.connected
    for index in range(shelf.size):
        linker.load(alphabet, shelf.at(index), shelf.count(index))
        if linker.linked() != EVERY_BIT >> (64 - shelf.variables.ints[index]):
            return index
        if connected and not linker.is_connected():
            return index
    return None
