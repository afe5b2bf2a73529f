"""A Prolog file, as tables of its ground facts and a list of its other clauses."""

import re
from collections import defaultdict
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
from mrdm.syntax.limits import MAX_ARITY, Fault
from mrdm.syntax.operators import CLPFD, MAX_PRIORITY, Operators
from mrdm.syntax.parser import parse_constant, parse_fact
from mrdm.syntax.priorities import build_term
from mrdm.syntax.scanner import Scan, Scanner
lazy from mrdm.syntax.grammar import parse_clauses

DIRECTIVE_MARKS = ("':-'", "'?-'")

# Negative examples come in their thousands, so they are read without the grammar.
_DENIAL = re.compile(r":- *([a-z]\w*\([\w, ]+\))\.")

_WRAPPED = re.compile(r"(?:pos|neg)\([a-z]\w*")
_QUOTINGS = ("codes", "chars", "atom", "string")

_SLICE = 2**16  # rows; NumPy copies the indexes that it is given, at twice their size
_UNREADABLE = -1


class Clause(NamedTuple):
    """`order` rises along the file: it is the byte at which the clause starts."""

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

    def cut(self, start: int, end: float) -> tuple[Source, Source]:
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
        scanner = Scanner(text, unwraps)
    except UnicodeEncodeError as error:
        fault = Fault(f"{text[error.start]!a} is not a character", error.start)
        raise fault.error(file, text) from None
    cut = scanner.scan()
    spelt, unreadable = _spell_pieces(cut, operators, text)
    numbers = facts.number_all(cut.pieces, spelt)
    numbers[unreadable] = _UNREADABLE

    parts: dict[Predicate, list[Block]] = defaultdict(list)
    others = [cut.others]
    for piece, table, orders in cut.groups:
        name, arity = spelt.get(piece) or cut.pieces.text(piece), table.shape[1]
        if arity > MAX_ARITY or not is_atom(name) or as_clauses(name):
            others.append(orders)
            continue
        for at in range(0, len(table), _SLICE):
            table[at : at + _SLICE] = numbers[table[at : at + _SLICE]]
        if unreadable and table.min(initial=0) == _UNREADABLE:
            is_fact = table.min(axis=1) != _UNREADABLE
            others.append(orders[~is_fact])
            table, orders = table[is_fact], orders[is_fact]
        if len(table):
            parts[Predicate(name, arity)].append(Block(table, orders))
    blocks = {predicate: _joined(own) for predicate, own in parts.items()}
    blocks = dict(sorted(blocks.items(), key=lambda item: int(item[1].orders[0])))

    starts = np.sort(np.concatenate(others)).tolist()
    clauses = _parse_others(scanner, text, file, starts, operators, excuse)
    return Source(blocks, clauses, cut.digit_id, lambda order: Place(file, scanner.line_at(order)))


def directive_of(term: Term) -> Term | None:
    is_directive = isinstance(term, Compound) and term.name in DIRECTIVE_MARKS
    return (
        term.args[0]
        if isinstance(term, Compound) and is_directive and len(term.args) == 1
        else None
    )


def _spell_pieces(cut: Scan, operators: Operators, source: str) -> tuple[dict[int, str], list[int]]:
    """The spellings of the unusual pieces, and which are no constants. Those get a filler."""
    strings_vary = cache(lambda: operators.double_quotes != "string" or "double_quotes" in source)
    spelt, unreadable = {}, []
    for piece in cut.unusual:
        text = cut.pieces.text(piece)
        constant = atom(text) if _WRAPPED.fullmatch(text) else parse_constant(text, operators)
        constant = None if '"' in text and strings_vary() else constant
        spelt[piece] = constant or "[]"
        if constant is None:
            unreadable.append(piece)
    return spelt, unreadable


def _joined(blocks: list[Block]) -> Block:
    """A name may be written both with and without quotes."""
    if len(blocks) == 1:
        return blocks[0]
    table, orders = (np.concatenate(own) for own in zip(*blocks, strict=True))
    ranks = orders.argsort()
    return Block(table[ranks], orders[ranks])


def _parse_others(
    scanner: Scanner,
    source: str,
    file: str,
    starts: list[int],
    operators: Operators,
    excuse: Callable[[str, SourceError], bool],
) -> Iterator[Clause]:
    for start in starts:
        text, line = scanner.clause_at(start), scanner.line_at(start)
        try:
            for term, offset in _terms(text, operators):
                _change_syntax(directive_of(term) or "true", operators)
                yield Clause(term, Place(file, line + text.count("\n", 0, offset)), start)
        except Fault as fault:
            error = fault.error(file, source, len(scanner.between(0, start)))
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
