"""Datalog and Prolog files: facts, rules, and directives, which are read and never run."""

from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from mrdm.errors import MrdmError, Place, SourceError
from mrdm.logic.constants import is_atom, unquote
from mrdm.logic.literals import Predicate
from mrdm.logic.rules import TRUE, Rule, capitalised_constant, split_clause
from mrdm.logic.terms import CONS, Chain, Compound, Term, arguments, is_ground, members, spell
from mrdm.program import Program
from mrdm.readers.declarations import MODE_NAMES, declare
from mrdm.syntax.operators import Operators
from mrdm.syntax.source import Clause, Source, directive_of, parse_source, read_text

MAX_INCLUDE_DEPTH = 50

# A few such facts may be helper clauses, and are judged when needed. More than this are data.
_MOST_CAPITALISED = 200
_INCLUDES = ("consult", "ensure_loaded", "include", "use_module")


def read(files: Sequence[Path], program: Program) -> None:
    reader = DatalogReader(program)
    for path in files:
        reader.read_file(path)


class DatalogReader:
    """Reads Prolog text into a program. A dialect with more directives overrides `obey`."""

    def __init__(self, program: Program) -> None:
        self.program = program
        self.operators = Operators()
        self._open: list[Path] = []

    def read_file(self, path: Path) -> None:
        """A file is read once, however often it is named."""
        if self.program.add_file(path):
            self._open.append(path)
            self.read_text(read_text(path), str(path))
            self._open.pop()

    def read_text(self, text: str, file: str) -> None:
        source = parse_source(text, file, self.program.facts, self.operators, as_clauses=MODE_NAMES)
        if source.digit_id:
            self.program.warn_once(
                f"{file}: ids such as {source.digit_id} are read as names, '{source.digit_id}'. "
                "SWI-Prolog would read them as numbers, and confuse 1_11 with 11_1",
                kind="digit id",
            )
        skipped: dict[str, Place] = {}
        for clause in self._add_clauses(source):
            for goal in members(clause.term):
                if not self._obey_at(goal, clause.place):
                    skipped.setdefault(_name_of(goal), clause.place)
        if skipped:
            names = ", ".join(f"{name} (line {place.line})" for name, place in skipped.items())
            self.program.warn_once(f"{file}: directives are never run; skipped {names}")

    def obey(self, goal: Term, place: Place) -> bool:
        """Take in one directive, or return False if it is unknown."""
        if isinstance(goal, Chain) and goal.name == CONS:
            goal = Compound("consult", (goal,))
        if isinstance(goal, Compound) and goal.name in _INCLUDES:
            for name in members(goal.args[0], CONS):
                self._include(name, place)
            return True
        return declare(self.program, goal, place)

    def _obey_at(self, goal: Term, place: Place) -> bool:
        try:
            return self.obey(goal, place)
        except SourceError:
            raise
        except MrdmError as error:
            raise SourceError(str(error), place) from None

    def _add_clauses(self, source: Source) -> list[Clause]:
        """Add the facts and the rules, and return the directives."""
        facts = self.program.facts
        directives = []
        mistakes: list[SourceError] = []
        odd_facts: dict[Predicate, list[list[str]]] = defaultdict(list)
        for clause in source.clauses:
            term, place, order = clause
            if (goal := directive_of(term)) is not None:
                directives.append(clause._replace(term=goal))
                continue
            predicate, head, body = split_clause(term, place)
            if predicate.name in MODE_NAMES and body == TRUE and _holds_mode(head):
                directives.append(clause)
            elif body == TRUE and is_ground(head):
                odd_facts[predicate].append(list(map(spell, arguments(head))))
            else:
                before = facts.count(predicate)
                if predicate in source.blocks:
                    before += int(source.blocks[predicate].orders.searchsorted(order))
                rule = Rule(head, body, place, before)
                self.program.rules.setdefault(predicate, []).append(rule)
                mistakes += filter(None, [capitalised_constant(rule)])
                if len(mistakes) > _MOST_CAPITALISED:
                    raise mistakes[0]
        for predicate, block in source.blocks.items():
            facts.add_table(predicate.name, block.table)
        for predicate, rows in odd_facts.items():
            facts.add_table(predicate.name, np.array(list(map(facts.number, rows)), np.int32))
        return directives

    def _include(self, name: Term, place: Place) -> None:
        if isinstance(name, Compound) and name.name == "library":
            return
        given = (self._open[-1].parent if self._open else Path()) / _path_of(name)
        path = next((path for path in (Path(f"{given}.pl"), given) if path.is_file()), None)
        if path is None:
            raise MrdmError(f"there is no file {given}{'' if given.suffix else '.pl'} to include")
        if any(map(path.samefile, self._open)):
            cycle = " includes ".join(file.name for file in [*self._open, path])
            raise MrdmError(f"files may not include each other in a cycle: {cycle}")
        if len(self._open) >= MAX_INCLUDE_DEPTH:
            raise MrdmError(f"includes may nest at most {MAX_INCLUDE_DEPTH} deep")
        self.read_file(path)


def _holds_mode(head: Term) -> bool:
    """Whether this is a mode declaration that lacks its `:-`."""
    return any(isinstance(arg, Compound) for arg in arguments(head)[-1:])


def _name_of(goal: Term) -> str:
    return goal.name if isinstance(goal, Compound) else spell(goal)[:40]


def _path_of(name: Term) -> Path:
    if isinstance(name, Compound) and name.name == "'/'" and len(name.args) == 2:
        return _path_of(name.args[0]) / _path_of(name.args[1])
    if isinstance(name, str) and (is_atom(name) or name[0] == '"'):
        return Path(unquote(name) if name[0] in "'\"" else name)
    raise MrdmError(f"{spell(name)} is not the name of a file; put the name in quotes")
