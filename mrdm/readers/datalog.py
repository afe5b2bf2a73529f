"""Datalog and Prolog files: facts, rules, and directives, which are read and never run."""

import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from copy import deepcopy
from functools import partial
from pathlib import Path
from typing import NoReturn

import numpy as np

from mrdm.errors import MrdmError, Place, SourceError
from mrdm.logic.constants import atom, is_atom, unquote
from mrdm.logic.facts import Facts
from mrdm.logic.literals import Predicate
from mrdm.logic.program import Program
from mrdm.logic.relations import Table
from mrdm.logic.rules import IF, TRUE, Rule, capitalised_constant, split_clause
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
from mrdm.readers.conditions import compiled_text
from mrdm.readers.declarations import MODE_NAMES, declare
from mrdm.readers.ilp.settings import did_you_mean
from mrdm.readers.modules import Modules
from mrdm.readers.unread import excuse
from mrdm.syntax.expansion import MATCHES, expand
from mrdm.syntax.operators import Operators
from mrdm.syntax.source import Clause, Source, directive_of, parse_source, read_text

MAX_INCLUDE_DEPTH = 50

# A few such facts may be helper clauses, and are judged when needed. More than this are data.
_MOST_CAPITALISED = 200
_OFTEN_TYPED = (*MODE_NAMES, "determination", "dynamic", "consult")
_PROBABILITY = re.compile(r"[01]|1\.0|0\.\d+|[\d.]+e-\d+|\d+/\d+")
_INCLUDES = ("consult", "ensure_loaded", "include", "use_module", "reexport")


class DatalogReader:
    """Reads Prolog text into a program. A dialect overrides the public methods that it needs to."""

    def __init__(self, program: Program) -> None:
        self.program = program
        self.operators = Operators()
        self._open: list[Path] = []
        self._modules = Modules(program)

    def read_file(self, path: Path) -> None:
        """A file is read once, however often it is named."""
        if self.program.log.add_file(path):
            self._open.append(path)
            self.read_text(read_text(path), str(path))
            self._open.pop()

    def read_text(self, text: str, file: str) -> None:
        source, skipped = self.divert(self.parse(text, file)), []
        # What a file includes stands at the place of the directive.
        ends = [one.order + 1 for one in source.clauses if _files_named(one.term)]
        with self._modules.reading(source):
            for end in [*ends, None]:
                part, source = source.cut(0, end) if end else (source, source)
                for one in self._add_clauses(part):
                    goals = (one._replace(term=goal) for goal in members(one.term))
                    skipped += [goal for goal in goals if not self.obey_at(goal.term, goal.place)]
        self.skip(skipped)

    def parse(self, text: str, file: str, *, unwraps: bool = False) -> Source:
        def read_start(scratch: Program, start: str) -> None:
            reader = type(self)(scratch)
            reader.operators, reader._open = deepcopy(self.operators), list(self._open)
            reader.read_text(start, file)

        program = self.program
        source = parse_source(
            compiled_text(text, file, program, read_start),
            file,
            program.facts,
            self.operators,
            as_clauses=self.keeps_clauses,
            unwraps=unwraps,
            excuse=partial(excuse, program),
        )
        if source.digit_id:
            program.log.warn_once(
                f"{file}: ids such as {source.digit_id} are read as names, '{source.digit_id}'. "
                "SWI-Prolog would read them as numbers, and confuse 1_11 with 11_1",
                kind="digit id",
            )
        clauses, mistakes = [], list[SourceError]()
        for clause in source.clauses:
            _refuse_probability(clause.term, clause.place)
            self._look_ahead(clause.term)
            clauses.append(clause._replace(term=expand(clause.term, program.rules.modules)))
            _, head, body = split_clause(clauses[-1].term, clause.place)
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
        if names := _files_named(Compound(IF, (goal,))):
            for name in names:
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
        odd_facts: dict[Predicate, list[tuple[Table, int]]] = defaultdict(list)
        for clause in source.clauses:
            term, place, order = clause
            if (goal := directive_of(term)) is not None:
                directives.append(clause._replace(term=goal))
                continue
            must_match = isinstance(term, Compound) and term.name == MATCHES
            predicate, head, body = split_clause(
                Compound(IF, arguments(term)) if must_match else term, place
            )
            if isinstance(body, Compound) and self.keeps_clauses(body.name) and _holds_mode(body):
                raise SourceError(f"a full stop is missing before :- {body.name}", place)
            if self.keeps_clauses(predicate.name) and body == TRUE and _holds_mode(head):
                directives.append(clause)
            elif body == TRUE and is_ground(head):
                odd_facts[predicate].append((facts.number(map(spell, arguments(head))), order))
            else:
                before = facts.count(predicate) + len(odd_facts.get(predicate, ()))
                if predicate in source.blocks:
                    before += int(source.blocks[predicate].orders.searchsorted(order))
                if predicate.name in ("term_expansion", "goal_expansion"):
                    self.program.log.warn_once(f"{place}: {predicate} is not applied to the files")
                rule = Rule(head, body, place, before, must_match)
                self.program.rules.clauses.setdefault(predicate, []).append(rule)
                self._modules.define(predicate)
        tables = {predicate: block.table for predicate, block in source.blocks.items()}
        for predicate, rows in odd_facts.items():
            table, orders = np.array([row for row, _ in rows]), [order for _, order in rows]
            if block := source.blocks.get(predicate):
                table = np.insert(block.table, block.orders.searchsorted(orders), table, axis=0)
            tables[predicate] = table
        for predicate, table in tables.items():
            facts.add_table(predicate.name, table)
            self._modules.define(predicate)
        return directives

    def _look_ahead(self, clause: Term) -> None:
        """Take in what the clauses after this one depend on: a module, or included operators."""
        match directive_of(clause):
            case Compound("module", (str(module), _)):
                self.program.rules.modules.add(module)
        for name in _files_named(clause):
            with suppress(MrdmError):  # said once the file is included
                path = self._find(name)[1]
                if path and re.search(rb"\bop\(|clpfd", path.read_bytes()):
                    text = read_text(path)
                    list(parse_source(text, "", Facts(), self.operators, as_clauses=str.isspace)[1])

    def _find(self, name: Term) -> tuple[Path, Path | None]:
        given = (self._open[-1].parent if self._open else Path()) / _path_of(name)
        return given, next((path for path in (Path(f"{given}.pl"), given) if path.is_file()), None)

    def _include(self, name: Term, place: Place) -> None:
        if name == "aleph" or (isinstance(name, Compound) and name.name == "library"):
            return
        given, path = self._find(name)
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
        raise SourceError(error.with_flags, place) from None


def refuse_variables(fact: Term, place: Place) -> NoReturn:
    name = next(variables(fact))
    fix = "a constant" if name[0] == "_" else f"{atom(name.lower())} or {atom(name)}"
    raise SourceError(
        f"{name} is a variable, since it starts with a capital or _; write {fix}", place
    )


def _refuse_probability(clause: Term, place: Place) -> None:
    """To Prolog's syntax, cplint's `smokes(a):0.5` is a fact of `:/2`."""
    match clause:
        case Compound("':-'", (head, _)) | Chain("';'", (head, *_)):
            _refuse_probability(head, place)
        case Compound("':'", (_, chance)) if _PROBABILITY.fullmatch(spell(chance)):
            raise SourceError(
                "a head has a probability, as in a cplint program, which mrdm does not read", place
            )


def _files_named(clause: Term) -> list[Term]:
    """The files that a directive includes."""
    names: list[Term] = []
    for goal in members(directive_of(clause) or TRUE):
        if isinstance(goal, Chain) and goal.name == CONS:
            names += members(goal, CONS)
        elif isinstance(goal, Compound) and goal.name in _INCLUDES:
            names += members(goal.args[0], CONS)
    return names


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
