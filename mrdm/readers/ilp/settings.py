"""Another tool's settings that have no effect here, and are never dropped in silence."""

from collections.abc import Collection
lazy from difflib import get_close_matches

from mrdm.errors import Place
from mrdm.logic.program import Program

# These steer a system's own search, scoring or output, and leave its keys and language alone.
_STEERING = """
accuracy best cache_clauselength caching check_redundant check_useless clauses
cross_validation_folds evalfn explore good goodfile gsamplesize heuristic interactive lazy_bottom
lazy_negs lazy_on_contradiction lazy_on_cost m minacc minimal_cases mingain minpos minposfrac
minscore moves nodes noise openlist optimise_clauses output_options permute_bottom portray_examples
portray_hypothesis portray_literals portray_search print pruning record recordfile resume rls_type
rulefile samplesize search searchtime store_bottom talking temperature test_neg test_pos tries
use_packs verbose verbosity walk write_predictions
"""


def closest(name: str, known: Collection[str]) -> str | None:
    """The known name that this one may be a misspelling of."""
    return next(iter(get_close_matches(name, sorted(known), 1, 0.8)), None)


def did_you_mean(name: str, known: Collection[str]) -> str:
    likely = closest(name, known)
    return f" (did you mean {likely}?)" if likely not in (None, name) else ""


class UnusedSettings:
    """Lists them in notes. One that looks like a misspelling of a `known` one is a warning."""

    def __init__(self, program: Program, known: Collection[str] = ()) -> None:
        self._program = program
        self._known = known
        self._names: dict[tuple[str, str], dict[str, None]] = {}

    def add(self, name: str, place: Place, *, only_steers: bool = False) -> None:
        if hint := did_you_mean(name, self._known):
            self._program.log.warn_once(f"{place}: skipped {name}, which is not a setting{hint}")
        elif only_steers or name in _STEERING.split():
            self._list(name, place, "do not apply")
        else:
            self._list(name, place, "are not followed, and may change the task's keys or language")

    def add_bound(self, name: str, place: Place) -> None:
        self._list(name, place, "are for learning a theory, and do not bound what is mined")

    def report(self) -> None:
        for (file, kind), names in self._names.items():
            self._program.log.note(f"{file}: settings that {kind}: {', '.join(names)}")

    def _list(self, name: str, place: Place, kind: str) -> None:
        self._names.setdefault((place.file, kind), {})[name] = None
