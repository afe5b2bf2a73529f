"""The facts of an answer set program, such as Popper's bias."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping
from pathlib import Path
from typing import NamedTuple

from mrdm.errors import Place, SourceError
from mrdm.logic.program import Program
from mrdm.logic.rules import TRUE, Rule, split_clause
from mrdm.logic.terms import Compound, Term, Variable, is_ground, variables
from mrdm.readers.datalog import refuse_variables
from mrdm.readers.ilp.settings import UnusedSettings
from mrdm.syntax.grammar import parse_clauses
from mrdm.syntax.limits import Fault
from mrdm.syntax.operators import Operators
from mrdm.syntax.priorities import build_term
from mrdm.syntax.source import read_text

_QUOTED = r""""(?:[^"\\\n]|\\.)*+"?|'[^'\n]*'"""
# Comments, scripts, and the last comma of a tuple such as `(train,)`.
_BLANKED = re.compile(
    rf"({_QUOTED})|%\*.*?(?:\*%|\Z)|%[^\n]*|#script.*?(?:#end\.|\Z)|,(?=\s*\))", re.DOTALL
)
_STATEMENT = re.compile(rf"(?=\S)(?:{_QUOTED}|\.\.|[^.])*+\.?")
_BEYOND_FACTS = re.compile(r":-|:~|[#{;]|\.\.")
_RUN_ON = re.compile(r"[^A-Z:\n]*\) *\n\s*:-")
_NAME = re.compile(r"\w*")


class Fact(NamedTuple):
    term: Compound
    place: Place


def read_facts(
    path: Path, names: Collection[str], program: Program, settings: UnusedSettings
) -> Mapping[str, list[Fact]]:
    """The facts with these names, stated or copied by a rule of one goal from others, as in

    body_pred(P,1) :- constant(P,_).
    """
    text = read_text(path)
    facts: dict[str, list[Fact]] = defaultdict(list)
    rules, skipped = list[Rule](), 0
    for statement, start, place in _statements(text, str(path)):
        is_wanted = _NAME.findall(statement)[0] in names
        is_fact = not _BEYOND_FACTS.search(statement)
        if not is_fact and not is_wanted:
            skipped += 1
            continue
        if _RUN_ON.match(statement):
            raise SourceError("a full stop is missing at the end of this line", place)
        try:
            (row,) = parse_clauses(statement)
            predicate, head, body = split_clause(build_term(row, statement, Operators()), place)
        except Fault as fault:
            if ":-" not in statement:
                raise fault.error(place.file, text, start) from None
            _skip_rule(place, program)
            continue
        if body != TRUE:
            rules.append(Rule(head, body, place))
        elif not is_ground(head):
            refuse_variables(head, place)
        else:
            args = head.args if isinstance(head, Compound) else ()
            facts[predicate.name].append(Fact(Compound(predicate.name, args), place))

    used = {*names}
    for rule in rules:
        used.add(_apply(rule, facts, program))
    for name in [name for name, own in facts.items() if own and name not in used]:
        settings.add(name, facts[name][0].place)
    if skipped:
        program.log.note(f"{path}: skipped {skipped} ASP constraint{'s or rules' * (skipped > 1)}")
    return facts


def _statements(text: str, file: str) -> Iterator[tuple[str, int, Place]]:
    plain = _BLANKED.sub(lambda match: match[1] or re.sub(r"[^\n]", " ", match[0]), text)
    line, counted = 1, 0
    for match in _STATEMENT.finditer(plain):
        line += text.count("\n", counted, match.start())
        counted = match.start()
        yield match[0], counted, Place(file, line)


def _apply(rule: Rule, facts: dict[str, list[Fact]], program: Program) -> str:
    """Add what the rule derives, and return the name of the facts that it reads."""
    head, goal = rule.head, rule.body
    if not (
        isinstance(head, Compound)
        and isinstance(goal, Compound)
        and facts.get(goal.name)
        and all(isinstance(arg, Variable) or is_ground(arg) for arg in goal.args)
        and set(variables(head)) <= set(variables(goal)) - {"_"}
    ):
        _skip_rule(rule.place, program)
        return ""
    for fact in list(facts[goal.name]):
        if (values := _match(goal, fact.term)) is not None:
            args = tuple(_substitute(arg, values) for arg in head.args)
            facts[head.name].append(Fact(Compound(head.name, args), fact.place))
    return goal.name


def _skip_rule(place: Place, program: Program) -> None:
    program.log.warn_once(
        f"{place}: skipped this rule, which does more than copy from one kind of fact; "
        "state its results as facts"
    )


def _match(goal: Compound, fact: Compound) -> dict[str, Term] | None:
    if len(goal.args) != len(fact.args):
        return None
    values: dict[str, Term] = {}
    for arg, value in zip(goal.args, fact.args, strict=True):
        expected = values.setdefault(arg.name, value) if isinstance(arg, Variable) else arg
        if expected != value and arg != Variable("_"):
            return None
    return values


def _substitute(term: Term, values: Mapping[str, Term]) -> Term:
    if isinstance(term, Variable):
        return values[term.name]
    if isinstance(term, str):
        return term
    return term._replace(args=tuple(_substitute(arg, values) for arg in term.args))
