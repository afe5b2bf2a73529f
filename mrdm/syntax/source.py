"""A Prolog file, as tables of its ground facts and a list of its other clauses."""

import re
from collections.abc import Callable, Iterable, Iterator
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from mrdm.errors import Place, SourceError
from mrdm.logic.constants import atom, is_atom
from mrdm.logic.facts import Facts
from mrdm.logic.literals import Predicate
from mrdm.logic.relations import Table
from mrdm.logic.terms import CONS, Compound, Term, members
from mrdm.syntax.grammar import parse_clauses
from mrdm.syntax.limits import MAX_ARITY, Fault
from mrdm.syntax.operators import CLPFD, MAX_PRIORITY, Operators
from mrdm.syntax.parser import parse_constant, parse_fact
from mrdm.syntax.priorities import build_term
from mrdm.syntax.scanner import Scan, scan

DIRECTIVE_MARKS = ("':-'", "'?-'")

# Negative examples come in their thousands, so they are read without the grammar.
_DENIAL = re.compile(r":- *([a-z]\w*\([\w, ]+\))\.")

_WRAPPED = re.compile(r"(?:pos|neg)\([a-z]\w*")
_QUOTINGS = ("codes", "chars", "atom", "string")

_SLICE = 2**18  # constants between two chances for Ctrl-C


class Clause(NamedTuple):
    """`order` counts the clauses and facts before this one in its file."""

    term: Term
    place: Place
    order: int


class Block(NamedTuple):
    """The facts of one predicate, and the `order` of each."""

    table: Table
    orders: NDArray[np.intp]


class Source(NamedTuple):
    """`clauses` holds whatever `blocks` does not, which may include a ground fact in odd syntax.

    They are parsed as they are taken.
    `digit_id` is an unquoted id such as 1_11, if the file has one.
    """

    blocks: dict[Predicate, Block]
    clauses: Iterable[Clause]
    digit_id: str | None
    locate: Callable[[int], Place]
    """The place of the clause or fact with this `order`."""

    def cut(self, start: int, end: float) -> tuple["Source", "Source"]:
        """What has an `order` from `start` up to `end`, and the rest."""
        clauses, parts = list(self.clauses), []
        for wanted in (True, False):
            blocks = {
                predicate: Block(table[kept], orders[kept])
                for predicate, (table, orders) in self.blocks.items()
                if (kept := ((start <= orders) & (orders < end)) == wanted).any()
            }
            own = [clause for clause in clauses if (start <= clause.order < end) == wanted]
            parts.append(self._replace(blocks=blocks, clauses=own))
        return parts[0], parts[1]


def read_text(path: Path) -> str:
    try:
        return path.read_text("utf-8-sig")
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        problem = "this is not UTF-8 text; save the file with that encoding"
        raise SourceError(problem, Place(str(path), line)) from None


def parse_source(
    text: str,
    file: str,
    facts: Facts,
    operators: Operators,
    *,
    as_clauses: Callable[[str], bool],
    unwraps: bool = False,
    excuse: Callable[[str, SourceError], bool] = lambda text, error: False,
) -> Source:
    """Parse `text`, numbering its constants by `facts`, to which no fact is added.

    Facts whose name passes `as_clauses` come as clauses, with their places. An `op/3` directive
    takes effect in `operators`. If it `unwraps`, examples such as `pos(f(a)).` may come as facts
    of `'pos(f'`. A clause that cannot be read is left out if `excuse` takes it and its error.
    """
    try:
        data = text.encode()
    except UnicodeEncodeError as error:
        fault = Fault(f"{text[error.start]!a} is not a character", error.start)
        raise fault.error(file, text) from None
    cut = scan(data, unwraps)
    strings_vary = operators.double_quotes != "string" or b"double_quotes" in data
    spellings, unreadable = _spell_pieces(cut, operators, strings_vary)
    sizes = np.diff(cut.firsts)
    is_fact = (sizes > 0) & (sizes <= MAX_ARITY + 1)
    if unreadable:
        holders = np.flatnonzero(np.isin(cut.cells, unreadable))
        is_fact[np.searchsorted(cut.firsts, holders, "right") - 1] = False
    slices = range(0, len(spellings) + 1, _SLICE)
    numbers = np.concatenate([facts.number(spellings[at : at + _SLICE]) for at in slices])
    cells = numbers[cut.cells]

    blocks = {}
    for orders in _group_facts(cells, cut.firsts, np.flatnonzero(is_fact)):
        firsts, size = cut.firsts[orders], int(sizes[orders[0]])
        name = spellings[cut.cells[firsts[0]]]
        if is_atom(name) and not as_clauses(name):
            table = np.empty((len(orders), size - 1), np.int32)
            for column in range(size - 1):
                table[:, column] = cells[column + 1 :][firsts]
            blocks[Predicate(name, size - 1)] = Block(table, orders)
        else:
            is_fact[orders] = False

    line_ends = cache(lambda: np.flatnonzero(np.frombuffer(data, np.uint8) == ord("\n")))

    def locate(order: int) -> Place:
        return Place(file, int(line_ends().searchsorted(cut.starts[order])) + 1)

    clauses = _parse_others(data, file, cut, np.flatnonzero(~is_fact), operators, excuse)
    return Source(blocks, clauses, cut.digit_id, locate)


def directive_of(term: Term) -> Term | None:
    is_directive = isinstance(term, Compound) and term.name in DIRECTIVE_MARKS
    return (
        term.args[0]
        if isinstance(term, Compound) and is_directive and len(term.args) == 1
        else None
    )


def _spell_pieces(
    cut: Scan, operators: Operators, strings_vary: bool
) -> tuple[list[str], list[int]]:
    """The spelling of each piece, and which ones are no constants. Those are spelt as a filler."""
    spellings, unreadable = list(cut.pieces), []
    for piece in cut.unusual:
        text = spellings[piece]
        constant = atom(text) if _WRAPPED.fullmatch(text) else parse_constant(text, operators)
        constant = None if strings_vary and '"' in text else constant
        spellings[piece] = constant or "[]"
        if constant is None:
            unreadable.append(piece)
    return spellings, unreadable


def _group_facts(
    cells: Table, firsts: NDArray[np.int64], orders: NDArray[np.intp]
) -> list[NDArray[np.intp]]:
    """The clause numbers in `orders`, grouped by predicate, in order of first appearance."""
    if not len(orders):
        return []
    predicates = cells[firsts[orders]] * np.int64(MAX_ARITY + 2) + np.diff(firsts)[orders]
    ranks = np.argsort(predicates, kind="stable")
    groups = np.split(orders[ranks], np.flatnonzero(np.diff(predicates[ranks])) + 1)
    return sorted(groups, key=lambda group: int(group[0]))


def _parse_others(
    data: bytes,
    file: str,
    cut: Scan,
    orders: NDArray[np.intp],
    operators: Operators,
    excuse: Callable[[str, SourceError], bool],
) -> Iterator[Clause]:
    line, counted = 1, 0
    for order in orders.tolist():
        start = int(cut.starts[order])
        line += data.count(b"\n", counted, start)
        counted = start
        text = data[start : cut.ends[order]].decode()
        try:
            for term, offset in _terms(text, operators):
                _change_syntax(directive_of(term) or "true", operators)
                yield Clause(term, Place(file, line + text.count("\n", 0, offset)), order)
        except Fault as fault:
            error = fault.error(file, data.decode(), len(data[:start].decode()))
            if not excuse(text, error):
                raise error from None


def _terms(text: str, operators: Operators) -> Iterator[tuple[Term, int]]:
    """Each clause, with its offset."""
    denial = _DENIAL.fullmatch(text)
    if denial and (constant := parse_constant(denial[1], operators)):
        yield Compound(DIRECTIVE_MARKS[0], (parse_fact(constant),)), 0
    else:
        yield from ((build_term(row, text, operators), row[0].start) for row in parse_clauses(text))


def _change_syntax(directive: Term, operators: Operators) -> None:
    for goal in members(directive):
        match goal:
            case Compound("module", (_, exports)):
                for export in members(exports, CONS):
                    _change_syntax(export, operators)
            case Compound(_, (Compound("library", ("clpfd" | Compound(_, (_, "clpfd")),)), *_)):
                operators.declare_all(CLPFD)
            case Compound("set_prolog_flag", ("double_quotes", str(kind))) if kind in _QUOTINGS:
                operators.double_quotes = kind
            case Compound("op", (str(priority), str(kind), names)) if (
                priority.isdigit() and int(priority) <= MAX_PRIORITY and kind in Operators.KINDS
            ):
                for name in members(names, CONS):
                    if isinstance(name, str):
                        operators.declare(int(priority), kind, name)
