"""Modules share one name space here, so two that Prolog would keep apart must not be merged."""

from collections import defaultdict
from collections.abc import Iterator, Set
from contextlib import contextmanager
from typing import NamedTuple

from mrdm.errors import Place, SourceError
from mrdm.logic.literals import Predicate
from mrdm.logic.program import Program
from mrdm.logic.rules import Rule
from mrdm.logic.terms import Compound, Variable, applied
from mrdm.readers.declarations import indicators
from mrdm.syntax.source import Source, directive_of


class _Module(NamedTuple):
    name: str
    exports: Set[Predicate]
    place: Place


class Modules:
    def __init__(self, program: Program) -> None:
        self._program = program
        self._current: _Module | None = None
        self._homes: dict[Predicate, list[_Module | None]] = defaultdict(list)

    @contextmanager
    def reading(self, source: Source) -> Iterator[None]:
        """A file that declares no module belongs to the one that loads it."""
        outer = self._current
        for term, place, _ in source.clauses:
            match directive_of(term):
                case Compound("module", (str(name), exports)):
                    self._current = _Module(name, indicators(exports), place)
        yield
        self._current = outer

    def define(self, predicate: Predicate) -> None:
        """A clash is an error only where the predicate is needed."""
        homes = self._homes[predicate]
        if self._current in homes:
            return
        homes.append(self._current)
        private = [one for one in homes if one and predicate not in one.exports]
        if private and len(homes) > 1:
            name, _, place = private[0]
            problem = (
                f"the module {name} keeps its {predicate} to itself, and another file defines "
                "one too; rename one of the two"
            )
            head = applied(predicate.name, [Variable("_")] * predicate.arity)
            clash = Rule(head, "fail", place, fault=SourceError(problem, place))
            self._program.rules.clauses.setdefault(predicate, []).append(clash)
