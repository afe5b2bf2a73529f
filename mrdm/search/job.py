"""What all the threads of one search share."""

from concurrent.futures import CancelledError

import cython
from cython import Py_ssize_t, bint

from mrdm.logic.language import Language

if not cython.compiled:
    from mrdm.search.claims import Claims
    from mrdm.search.counters import Counter
    from mrdm.search.leaves import Leaves
    from mrdm.search.network import Network


class Job:
    """With `collects_pieces`, the search leaves out the literals that have only key variables."""

    stopped: bint

    def __init__(
        self,
        network: Network,
        counter: Counter,
        language: Language,
        min_count: cython.int,
        *,
        collects_pieces: bint = False,
    ) -> None:
        self.alphabet = network.alphabet
        self.network = network
        self.claims = Claims()
        self.counter = counter
        self.leaves = Leaves(network)
        if language.distinct and language.connected:
            self.leaves.find(network)
        self.max_vars = language.max_vars
        self.distinct = language.distinct
        self.connected = language.connected
        self.min_count = min_count
        self.collects_pieces = collects_pieces

    def check(self) -> cython.int:
        if self.stopped:
            raise CancelledError
        return 0

    def wants(self, first_key: cython.int, last_key: cython.int, keys: Py_ssize_t) -> bint:
        """Whether a query with such keys, or any query that contains it, can be reported."""
        return (
            keys >= self.min_count
            and first_key < self.counter.first_below
            and last_key >= self.counter.last_from
        )
