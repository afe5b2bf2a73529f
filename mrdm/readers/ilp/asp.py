"""The facts of an answer set program, such as Popper's bias: those stated, and those derived."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator
from itertools import islice, pairwise, product
from pathlib import Path
from typing import NamedTuple

from mrdm.errors import Place, SourceError
from mrdm.logic.program import Program
from mrdm.logic.rules import TRUE, Rule, split_clause
from mrdm.logic.terms import Compound, arguments, is_ground
from mrdm.readers.datalog import refuse_variables
from mrdm.readers.ilp.derivation import MAX_FACTS, Facts, derive, is_safe
from mrdm.readers.ilp.settings import UnusedSettings
from mrdm.syntax.grammar import parse_clauses
from mrdm.syntax.limits import Fault
from mrdm.syntax.operators import Operators
from mrdm.syntax.priorities import build_term
from mrdm.syntax.rows import Item, Row
from mrdm.syntax.source import read_text

_QUOTED = r""""(?:[^"\\\n]|\\.)*+"?|'[^'\n]*'"""
# Comments, scripts, and the last comma of a tuple such as `(train,)`.
_BLANKED = re.compile(
    rf"({_QUOTED})|%\*.*?(?:\*%|\Z)|%[^\n]*|#script.*?(?:#end\.|\Z)|,(?=\s*\))", re.DOTALL
)
_STATEMENT = re.compile(rf"(?=\S)(?:{_QUOTED}|\.\.|[^.])*+\.?")
_CONSTANT = re.compile(r"#const\s+(\w+)\s*=\s*(\w+)\s*\.")
_RUN_ON = re.compile(r"[^A-Z:\n]*\) *\n\s*:-")
_NAME = re.compile(r"\w*")
_OPERATORS = Operators()


class Statement(NamedTuple):
    text: str
    start: int
    place: Place


class AnswerSet(NamedTuple):
    """`others` are the constraints, and the rules that derive none of the facts asked for."""

    facts: Facts
    others: list[Statement]


def read_answer_set(
    path: Path, names: Collection[str], program: Program, settings: UnusedSettings
) -> AnswerSet:
    """The facts with these names, and those that they are derived from."""
    text = read_text(path)
    statements = list(_statements(text, str(path)))
    constants = {found[1]: found[2] for one in statements if (found := _CONSTANT.match(one.text))}
    by_name: dict[str, list[Statement]] = defaultdict(list)
    for statement in statements:
        if not statement.text.startswith(("#const", "#show", "#defined")):
            by_name[_NAME.findall(statement.text)[0]].append(statement)
    facts: Facts = defaultdict(dict)
    rules, waiting = list[Rule](), list(names)
    while waiting:
        for statement in by_name.pop(waiting.pop(), []):
            for rule in _clauses(statement, text, constants, program):
                if rule.body != TRUE:
                    rules.append(rule)
                    waiting += re.findall(r"[a-z]\w*", statement.text)
                elif not is_ground(rule.head):
                    refuse_variables(rule.head, rule.place)
                else:
                    name = split_clause(rule.head, rule.place)[0].name
                    facts[name].setdefault(Compound(name, arguments(rule.head)), rule.place)
    for rule in derive(rules, facts):
        _skip_rule(rule.place, program)

    others = []
    for name, own in by_name.items():
        for statement in own:
            if statement.text[0] not in ":#" and not re.search(":-|{", statement.text):
                _clauses(statement, text, constants, program)  # it may be a mistyped declaration
                settings.add(name, statement.place)
            else:
                others.append(statement)
                if not statement.text.startswith(":") and not name and _offers(statement, names):
                    _skip_rule(statement.place, program)
    return AnswerSet(facts, others)


def _offers(choice: Statement, names: Collection[str]) -> bool:
    return not {*names}.isdisjoint(re.findall(r"\w+", choice.text.partition(":")[0]))


def _statements(text: str, file: str) -> Iterator[Statement]:
    plain = _BLANKED.sub(lambda match: match[1] or re.sub(r"[^\n]", " ", match[0]), text)
    line, counted = 1, 0
    for match in _STATEMENT.finditer(plain):
        line += text.count("\n", counted, match.start())
        counted = match.start()
        yield Statement(match[0], counted, Place(file, line))


def _clauses(
    statement: Statement, whole: str, constants: dict[str, str], program: Program
) -> list[Rule]:
    text, place = statement.text.replace("!=", "\\=").replace("<=", "=<"), statement.place
    if _RUN_ON.match(text):
        raise SourceError("a full stop is missing at the end of this line", place)
    try:
        (row,) = parse_clauses(text)
        rows = list(islice(_unpooled(row, constants), MAX_FACTS + 1))
        if len(rows) > MAX_FACTS:
            raise SourceError(f"this stands for more than {MAX_FACTS:,} facts", place)
        terms = [build_term(one, text, _OPERATORS) for one in rows]
    except Fault as fault:
        if ":-" not in text:
            raise fault.error(place.file, whole, statement.start) from None
    else:
        rules = [Rule(*split_clause(term, place)[1:], place) for term in terms]
        if all(rule.body == TRUE or is_safe(rule) for rule in rules):
            return rules
    _skip_rule(place, program)
    return []


def _unpooled(row: Row, constants: dict[str, str]) -> Iterator[Row]:
    """A row for each choice from a pool, as in `p(a;b)`, and from an interval, as in `p(1..3)`."""
    choices: list[list[Item]] = []
    for at, item in enumerate(row):
        if item.kind == "(":
            marks = [-1, *(n for n, one in enumerate(item.row) if one.text == ";"), len(item.row)]
            parts = (item.row[start + 1 : end] for start, end in pairwise(marks))
            rows = (one for part in parts for one in _unpooled(part, constants))
            choices.append([item._replace(row=one) for one in islice(rows, MAX_FACTS + 1)])
            continue
        is_name = any(one.kind == "(" for one in row[at + 1 : at + 2])
        text = item.text if is_name else constants.get(item.text, item.text)
        kind = "NUMBER" if text.isdigit() else "COMMA" if text == ";" else item.kind
        item = item._replace(kind=kind, text="," if text == ";" else text)
        before = [own[0].text for own in choices[-2:]]
        if before[1:] == [".."] and before[0].isdigit() and text.isdigit():
            numbers = range(int(before[0]), int(text) + 1)[: MAX_FACTS + 1]
            choices[-2:] = [[item._replace(text=str(number)) for number in numbers]]
            if not numbers:
                return
        else:
            choices.append([item])
    yield from map(list, product(*choices))


def _skip_rule(place: Place, program: Program) -> None:
    program.log.warn_once(
        f"{place}: skipped this rule, which does more than join, compare and negate facts; "
        "state its results as facts"
    )
