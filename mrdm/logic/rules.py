"""Rules: clauses with a body or with variables."""

from collections import Counter
from typing import NamedTuple

from mrdm.errors import Place, SourceError
from mrdm.logic.constants import atom, to_python
from mrdm.logic.literals import Predicate
from mrdm.logic.terms import (
    AND,
    CONS,
    OR,
    Compound,
    Term,
    arguments,
    is_flat,
    predicate_of,
    spell,
    variables,
)

TRUE = "true"
CUT = atom("!")
IF = atom(":-")
RULE_SECONDS = 20.0
"""How long a rule may run, unless the user says otherwise."""


class Rule(NamedTuple):
    """`facts_before` counts the facts of the same predicate that precede it, since cuts care.

    A rule that `must_match` was written with `=>`. One with a `fault` could not be read.
    """

    head: Term
    body: Term
    place: Place
    facts_before: int = 0
    must_match: bool = False
    fault: SourceError | None = None


def split_clause(clause: Term, place: Place) -> tuple[Predicate, Term, Term]:
    """The predicate, the head and the body of a fact or a rule."""
    is_rule = isinstance(clause, Compound) and clause.name == IF and len(clause.args) == 2
    head, body = clause.args if isinstance(clause, Compound) and is_rule else (clause, TRUE)
    predicate = predicate_of(head)
    if predicate is None or predicate.name == CONS:
        raise SourceError(f"{spell(head)[:60]} is not a fact or the head of a rule", place)
    if predicate.name in (AND, OR):
        raise SourceError("each fact ends with a full stop, not a comma or a semicolon", place)
    if words := _hyphenated(head):
        raise SourceError(
            f"a hyphen in a predicate's name is read as minus; write {atom('_'.join(words))} "
            f"or {atom('-'.join(words))}",
            place,
        )
    return predicate, head, body


def in_module(module: str, name: str) -> str:
    """The name of a predicate that a file defines for another module, as in `other:p(1).`"""
    return atom(f"{to_python(module)}:{to_python(name)}")


def capitalised_constant(rule: Rule) -> SourceError | None:
    """`likes(Ann, tea).` would hold for everyone, which is hardly ever what was meant."""
    uses = Counter(variables(rule.head))
    lone = [name for name in uses if uses[name] == 1 and name[0] != "_"]
    if max(uses[name] for name in {*uses, ""} - {"_"}) > 1:  # as in first(A,B,A), they are meant
        return None
    if not lone or rule.body != TRUE or not all(map(is_flat, arguments(rule.head))):
        return None
    return SourceError(
        f"{lone[0]} starts with a capital, so it is a variable and this fact of "
        f"{predicate_of(rule.head)} holds for anything. For a constant write "
        f"{atom(lone[0])} or {atom(lone[0].lower())}; for anything write _",
        rule.place,
    )


def _hyphenated(head: Term) -> list[str]:
    """The words of a name such as `has-car(...)`."""
    if not (isinstance(head, Compound) and head.name == "'-'" and len(head.args) == 2):
        return []
    left, right = head.args
    last = right.name if isinstance(right, Compound) else spell(right)
    return [*(_hyphenated(left) or [spell(left)]), str(to_python(last))]
