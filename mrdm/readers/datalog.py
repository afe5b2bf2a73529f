"""Datalog and Prolog files: facts, rules, and directives, which are read and never run."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NoReturn

import numpy as np

from mrdm.errors import MrdmError, Place, SourceError
from mrdm.logic.constants import atom, is_atom, unquote
from mrdm.logic.literals import Predicate
from mrdm.logic.program import Program
from mrdm.logic.rules import TRUE, Rule, capitalised_constant, split_clause
from mrdm.logic.terms import (
    CONS,
    Chain,
    Compound,
    Term,
    arguments,
    is_ground,
    members,
    spell,
    variables,
)
from mrdm.readers.declarations import MODE_NAMES, declare
from mrdm.readers.ilp.settings import did_you_mean
from mrdm.syntax.operators import Operators
from mrdm.syntax.source import Clause, Source, directive_of, parse_source, read_text

MAX_INCLUDE_DEPTH = 50

# A few such facts may be helper clauses, and are judged when needed. More than this are data.
_MOST_CAPITALISED = 200
_OFTEN_TYPED = (*MODE_NAMES, "determination", "dynamic", "consult")
_INCLUDES = ("consult", "ensure_loaded", "include", "use_module")


class DatalogReader:
    """Reads Prolog text into a program. A dialect overrides the public methods that it needs to."""

    def __init__(self, program: Program) -> None:
        self.program = program
        self.operators = Operators()
        self._open: list[Path] = []

    def read_file(self, path: Path) -> None:
        """A file is read once, however often it is named."""
        if self.program.log.add_file(path):
            self._open.append(path)
            self.read_text(read_text(path), str(path))
            self._open.pop()

    def read_text(self, text: str, file: str) -> None:
        directives = self._add_clauses(self.divert(self.parse(text, file)))
        goals = (one._replace(term=goal) for one in directives for goal in members(one.term))
        self.skip([goal for goal in goals if not self.obey_at(goal.term, goal.place)])

    def parse(self, text: str, file: str) -> Source:
        facts = self.program.facts
        source = parse_source(text, file, facts, self.operators, as_clauses=self.keeps_clauses)
        if source.digit_id:
            self.program.log.warn_once(
                f"{file}: ids such as {source.digit_id} are read as names, '{source.digit_id}'. "
                "SWI-Prolog would read them as numbers, and confuse 1_11 with 11_1",
                kind="digit id",
            )
        clauses, mistakes = [], list[SourceError]()
        for clause in source.clauses:
            clauses.append(clause)
            _, head, body = split_clause(clause.term, clause.place)
            mistakes += filter(None, [capitalised_constant(Rule(head, body, clause.place))])
            if len(mistakes) > _MOST_CAPITALISED:
                raise mistakes[0]
        return source._replace(clauses=clauses)

    def keeps_clauses(self, name: str) -> bool:
        """Whether the facts of this name may be declarations, which need their places."""
        return name in MODE_NAMES

    def divert(self, source: Source) -> Source:
        """Take out what is not plain background knowledge."""
        return source

    def tolerates_missing_files(self, place: Place) -> bool:
        return False

    def skip(self, directives: list[Clause]) -> None:
        """Warn of the directives that `obey` did not know."""
        skipped: dict[str, dict[str, int]] = defaultdict(dict)
        for goal, place, _ in directives:
            skipped[place.file].setdefault(_name_of(goal), place.line)
        for file, lines in skipped.items():
            names = ", ".join(
                f"{name} (line {line}){did_you_mean(name, _OFTEN_TYPED)}"
                for name, line in lines.items()
            )
            self.program.log.warn_once(f"{file}: directives are never run; skipped {names}")

    def obey(self, goal: Term, place: Place) -> bool:
        """Take in one directive, or return False if it is unknown."""
        if isinstance(goal, Chain) and goal.name == CONS:
            goal = Compound("consult", (goal,))
        if isinstance(goal, Compound) and goal.name in _INCLUDES:
            for name in members(goal.args[0], CONS):
                self._include(name, place)
            return True
        return declare(self.program, goal, place)

    def obey_at(self, goal: Term, place: Place) -> bool:
        with located(place):
            return self.obey(goal, place)

    def _add_clauses(self, source: Source) -> list[Clause]:
        """Add the facts and the rules, and return the directives."""
        facts = self.program.facts
        directives = []
        odd_facts: dict[Predicate, list[list[str]]] = defaultdict(list)
        for clause in source.clauses:
            term, place, order = clause
            if (goal := directive_of(term)) is not None:
                directives.append(clause._replace(term=goal))
                continue
            predicate, head, body = split_clause(term, place)
            if isinstance(body, Compound) and self.keeps_clauses(body.name) and _holds_mode(body):
                raise SourceError(f"a full stop is missing before :- {body.name}", place)
            if self.keeps_clauses(predicate.name) and body == TRUE and _holds_mode(head):
                directives.append(clause)
            elif body == TRUE and is_ground(head):
                odd_facts[predicate].append(list(map(spell, arguments(head))))
            else:
                before = facts.count(predicate)
                if predicate in source.blocks:
                    before += int(source.blocks[predicate].orders.searchsorted(order))
                rule = Rule(head, body, place, before)
                self.program.rules.clauses.setdefault(predicate, []).append(rule)
        for predicate, block in source.blocks.items():
            facts.add_table(predicate.name, block.table)
        for predicate, rows in odd_facts.items():
            facts.add_table(predicate.name, np.array(list(map(facts.number, rows)), np.int32))
        return directives

    def _include(self, name: Term, place: Place) -> None:
        if name == "aleph" or (isinstance(name, Compound) and name.name == "library"):
            return
        given = (self._open[-1].parent if self._open else Path()) / _path_of(name)
        path = next((path for path in (Path(f"{given}.pl"), given) if path.is_file()), None)
        if path is None:
            problem = f"there is no file {given}{'' if given.suffix else '.pl'} to include"
            if not self.tolerates_missing_files(place):
                raise MrdmError(problem)
            self.program.log.warn_once(f"{place}: {problem}, so it is skipped")
            return
        if any(map(path.samefile, self._open)):
            cycle = " includes ".join(file.name for file in [*self._open, path])
            raise MrdmError(f"files may not include each other in a cycle: {cycle}")
        if len(self._open) >= MAX_INCLUDE_DEPTH:
            raise MrdmError(f"includes may nest at most {MAX_INCLUDE_DEPTH} deep")
        self.read_file(path)


@contextmanager
def located(place: Place) -> Iterator[None]:
    """Give a place to any error that has none."""
    try:
        yield
    except SourceError:
        raise
    except MrdmError as error:
        raise SourceError(str(error), place) from None


def refuse_variables(fact: Term, place: Place) -> NoReturn:
    name = next(variables(fact))
    fix = "a constant" if name[0] == "_" else f"{atom(name.lower())} or {atom(name)}"
    raise SourceError(
        f"{name} is a variable, since it starts with a capital or _; write {fix}", place
    )


def _holds_mode(head: Term) -> bool:
    """Whether this is a declaration, and not a fact that happens to have its name."""
    return any(isinstance(arg, Compound) for arg in arguments(head)[-1:])


def _name_of(goal: Term) -> str:
    return goal.name if isinstance(goal, Compound) else spell(goal)[:40]


def _path_of(name: Term) -> Path:
    if isinstance(name, Compound) and name.name == "'/'" and len(name.args) == 2:
        return _path_of(name.args[0]) / _path_of(name.args[1])
    if isinstance(name, str) and (is_atom(name) or name[0] == '"'):
        return Path(unquote(name) if name[0] in "'\"" else name)
    raise MrdmError(f"{spell(name)} is not the name of a file; put the name in quotes")
