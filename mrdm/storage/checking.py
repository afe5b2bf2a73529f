"""Whether queries that came from a file are in their language, which the kernels take on trust.

Under `parent(+p,-p)`, `parent(A,B), male(B)` is in the language, and `parent(B,A)` is not.
"""

import cython
from cython.cimports.mrdm.runtime.bits import EVERY_BIT

from mrdm.storage.queries import QuerySet

if not cython.compiled:
    from mrdm.queries.alphabet import Alphabet
    from mrdm.queries.flat import FlatQueries
    from mrdm.queries.linking import Linker


def first_outside_language(queries: QuerySet) -> int | None:
    """The index of the first query that is not linked, or not connected where it has to be."""
    alphabet: Alphabet = queries.alphabet()
    flat: FlatQueries = FlatQueries(queries)
    linker: Linker = Linker(alphabet.key_arity)
    connected: cython.bint = queries.header.language.connected
    for index in range(flat.size):
        linker.load(alphabet, flat.at(index), flat.count(index))
        if linker.linked() != EVERY_BIT >> (64 - flat.variables.ints[index]):
            return index
        if connected and not linker.is_connected():
            return index
    return None
