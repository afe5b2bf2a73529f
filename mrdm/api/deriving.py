"""The full language of a database's tables, for some of its keys and their targets."""

from collections.abc import Sequence
from typing import NamedTuple

from mrdm.api.database import Database
from mrdm.discovery.cuts import Cutter
from mrdm.discovery.target import Target
from mrdm.grounding.derived.candidates import Candidate, Candidates
from mrdm.grounding.derived.language import full_bias
from mrdm.logic.language import Bias
from mrdm.logic.relations import Table


class Derived(NamedTuple):
    """The language, and all that was considered for it."""

    bias: Bias
    candidates: list[Candidate]


def derive(database: Database, bias: Bias, keys: Table, targets: Sequence[Target]) -> Derived:
    """`bias` has the inferred modes. Each target has a value for each of `keys`."""
    candidates = Candidates(database.read_for(bias).program, keys[:, 0])
    found, cutters = list(candidates), [Cutter(target) for target in targets]
    full = full_bias(
        bias, candidates, found, lambda *column: [cut for one in cutters for cut in one(*column)]
    )
    return Derived(full, found)
