"""A theory as plain Prolog.

    % Clause 1 covers pos: 20, neg: 1.
    eastbound(A) :-
        has_car(A,B), short(B).

With a class argument, a cut makes the clauses an ordered list, and the last is the default.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
lazy from textwrap import wrap

from mrdm.logic.language import Language
from mrdm.logic.literals import Predicate
from mrdm.logic.program import MODEL_TYPE
from mrdm.logic.terms import operand
from mrdm.logic.theories import Clause, Head
from mrdm.views.clauses import clause_text, with_inequalities

_CLASS = "Class"


def theory_text(
    head: Head,
    clauses: Sequence[Clause],
    default: str,
    language: Language,
    definitions: Iterable[str],
) -> str:
    """The clauses, and then those of the predicates that mrdm introduced."""
    parts = list(_clause_texts(head, clauses, default, language))
    if own := "".join(f"{text.removesuffix('.')}.\n" for text in definitions):
        parts.append(own)
    return "\n".join(parts)


def preamble(head: Head, recursions: Mapping[Predicate, bool]) -> str:
    """What plain Prolog needs to run it. Each recursion comes with whether it may be tabled."""
    if any(slot.name == MODEL_TYPE for slot in head.mode.slots):
        return (
            "% Run it with `mrdm predict`. Plain Prolog needs the data and the background in ACE's "
            "key format,\n% where a model's id is the first argument of what holds in it.\n"
        )
    lines = [f":- table {one}." for one, can in recursions.items() if can]
    if others := ", ".join(str(one) for one, can in recursions.items() if not can):
        lines.append(comment(f"On a cycle in {others}, it may end only under `mrdm predict`."))
    return "".join(f"{line}\n" for line in lines)


def comment(text: str) -> str:
    """Line breaks in the text become spaces, so that none of it is read as a clause."""
    return "\n".join(
        f"% {line}" for line in wrap(text, 98, break_long_words=False, break_on_hyphens=False)
    )


def _clause_texts(
    head: Head, clauses: Sequence[Clause], default: str, language: Language
) -> Iterator[str]:
    arity = len(language.bias.key.slots)
    for number, clause in enumerate(clauses, 1):
        goals = list(clause.body)
        if language.distinct:
            goals = with_inequalities(goals, clause.types, arity)
        text = clause_text(head.literal(_CLASS), goals, language.bias)
        if head.has_class:  # bound after the cut, so that a call with the class bound is right too
            text = text.removesuffix(".\n") + (", " if goals else " :-\n    ")
            text += f"!, {_CLASS} = {operand(clause.label)}.\n"
        yield f"{comment(f'Clause {number} covers {_listed(clause.covered)}.')}\n{text}"
    if head.has_class:
        last = clause_text(head.literal(default), [], language.bias)
        yield f"% Clause {len(clauses) + 1} is the default.\n{last}"
    elif not clauses:
        yield f"% No clause pays, so nothing holds.\n:- dynamic {head.mode.predicate}.\n"


def _listed(covered: Mapping[str, int]) -> str:
    return ", ".join(f"{name}: {count:,}" for name, count in covered.items())
