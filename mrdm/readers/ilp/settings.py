"""Another tool's settings, which have no effect here but are never dropped in silence."""

from collections.abc import Collection
from difflib import get_close_matches

from mrdm.errors import Place
from mrdm.logic.program import Program


def closest(name: str, known: Collection[str]) -> str | None:
    """The known name that this one may be a misspelling of."""
    return next(iter(get_close_matches(name, sorted(known), 1, 0.8)), None)


def did_you_mean(name: str, known: Collection[str]) -> str:
    likely = closest(name, known)
    return f" (did you mean {likely}?)" if likely not in (None, name) else ""


class UnusedSettings:
    """Lists them in one note. One that looks like a misspelling of a `known` one is a warning."""

    def __init__(self, program: Program, known: Collection[str] = ()) -> None:
        self._program = program
        self._known = known
        self._names: dict[str, dict[str, None]] = {}

    def add(self, name: str, place: Place) -> None:
        if hint := did_you_mean(name, self._known):
            self._program.log.warn_once(f"{place}: skipped {name}, which is not a setting{hint}")
        else:
            self._names.setdefault(place.file, {})[name] = None

    def report(self) -> None:
        for file, names in self._names.items():
            self._program.log.note(f"{file}: settings that do not apply: {', '.join(names)}")
