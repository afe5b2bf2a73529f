"""Grammar rules, `=>` and module qualifiers, as the plain clauses that they stand for.

greeting --> [hello], name.     greeting(S0,S) :- S0 = [hello|S1], name(S1,S).
size([], N) => N = 0.           size(A,N) :- subsumes_term([],A), [] = A, !, N = 0.
user:p(1).                      p(1).
"""

from collections import Counter
from collections.abc import Container, Iterator
from itertools import count

from mrdm.logic.constants import NIL, atom, is_atom, unquote
from mrdm.logic.rules import CUT, IF, TRUE, in_module
from mrdm.logic.terms import (
    AND,
    CONS,
    OR,
    Chain,
    Compound,
    Term,
    Variable,
    applied,
    arguments,
    chain,
    members,
    predicate_of,
    substituted,
    variables,
)

MATCHES = atom("=>")


def fresh_variables(stem: str) -> Iterator[Variable]:
    """No file can spell a variable with a space in it, so these clash with none."""
    return (Variable(f"_{stem} {number}") for number in count())


def expand(clause: Term, own_modules: Container[str]) -> Term:
    """A rule that was written with `=>` keeps that neck, with its matching moved to the body."""
    match clause:
        case Compound("':'", (str(module), inner)) if module in own_modules:
            return expand(inner, own_modules)
        case Compound("':'", (str(module), Compound("':-'" | "'-->'" as neck, (head, body)))):
            placed = (Compound("':'", (module, part)) for part in (head, body))
            return expand(Compound(neck, (*placed,)), own_modules)
        case Compound("'-->'", (head, body)):
            head, *pushed = members(head)
            fresh = fresh_variables("rest")
            start, end = next(fresh), next(fresh)
            middle = next(fresh) if pushed else end
            goals = [grammar_goal(body, start, middle, fresh)]
            goals += (grammar_goal(back, end, middle, fresh) for back in pushed)
            head = _extended(_placed(head, own_modules), start, end)
            return Compound(IF, (head, chain(AND, goals)))
        case Compound("'=>'", (head, body)):
            head, *guards = members(head)
            head, matching = _matching(_placed(head, own_modules))
            return Compound(MATCHES, (head, chain(AND, [*matching, *guards, CUT, body])))
        case Compound("':-'", (head, body)):
            return Compound(IF, (_placed(head, own_modules), body))
    return _placed(clause, own_modules)


def grammar_goal(body: Term, start: Term, end: Term, fresh: Iterator[Variable]) -> Term:
    """The goal that holds if the body of a grammar rule takes the list `start` to `end`."""
    same = Compound("=", (start, end))
    match body:
        case Variable():
            return Compound("phrase", (body, start, end))
        case Chain("'[|]'", (*items, "[]")):
            return Compound("=", (start, chain(CONS, [*items, end])))
        case str() if body == NIL or body[0] == '"':
            codes = [] if body == NIL else [str(ord(char)) for char in unquote(body)]
            return Compound("=", (start, chain(CONS, [*codes, end])))
        case Chain("','" as name, parts) | Compound("'->'" | "'*->'" as name, parts):
            rests = [start, *(next(fresh) for _ in parts[1:]), end]
            goals = [
                grammar_goal(one, rests[at], rests[at + 1], fresh) for at, one in enumerate(parts)
            ]
            return chain(AND, goals) if name == AND else Compound(name, (*goals,))
        case Chain("';'", parts) | Compound("'|'", parts):
            return chain(OR, [grammar_goal(one, start, end, fresh) for one in parts])
        case Compound("'\\\\+'" as name, (inner,)):
            return chain(
                AND, [applied(name, [grammar_goal(inner, start, next(fresh), fresh)]), same]
            )
        case Compound("'{}'", (goal,)):
            return chain(AND, [goal, same])
        case "'!'" | "'{}'":
            return chain(AND, [CUT if body == CUT else TRUE, same])
        case Compound("':'", (module, inner)):
            return Compound("':'", (module, grammar_goal(inner, start, end, fresh)))
    return _extended(body, start, end)


def _extended(goal: Term, *more: Term) -> Term:
    called = predicate_of(goal)
    return Compound(called.name, (*arguments(goal), *more)) if called else goal


def _placed(head: Term, own_modules: Container[str]) -> Term:
    match head:
        case Compound("':'", (str(module), inner)) if is_atom(module):
            if module in own_modules:
                return _placed(inner, own_modules)
            if called := predicate_of(inner):
                return applied(in_module(module, called.name), arguments(inner))
    return head


def _matching(head: Term) -> tuple[Term, list[Term]]:
    """A head that any call unifies with, and goals that match a call without binding it."""
    fresh = fresh_variables("argument")
    head = substituted(head, lambda one: next(fresh) if one.name == "_" else one)
    uses, args = Counter(variables(head)), list(arguments(head))
    patterns, given = [], []
    for at, arg in enumerate(args):
        if not isinstance(arg, Variable) or uses[arg.name] > 1:
            args[at] = next(fresh)
            patterns.append(arg)
            given.append(args[at])
    if not patterns or not isinstance(head, Compound):
        return head, []
    pair = chain(CONS, [*patterns, NIL]), chain(CONS, [*given, NIL])
    return Compound(head.name, (*args,)), [Compound("subsumes_term", pair), Compound("=", pair)]
