"""The dispatcher: the predicate through which a rule calls a goal that it holds in a variable.

    count(G, N) :- findall(x, G, L), length(L, N).      dispatch(car(A,B)) :- !, car(A,B).
    cars(T, N) :- count(car(T,_), N).                   dispatch(G) :- throw(refused_goal(...)).

It is made of rules like any other, so its goals are checked, and its recursions are found.
"""

import re
from collections.abc import Iterable

from mrdm.errors import Place
from mrdm.logic.constants import atom
from mrdm.logic.literals import Predicate
from mrdm.logic.rules import CUT, Rule
from mrdm.logic.terms import AND, Compound, Term, Variable, applied, chain, compound

DISPATCHER = Predicate(atom("a goal in a variable"), 1)

_NAME = re.compile(r"""(['"])(?:(?!\1)[^\\]|\\x[\da-f]+\\|\\.)*+\1|\w+|[<>=\\@:]+""")
_NOWHERE = Place("<a goal in a variable>", 1)


def names_in(texts: Iterable[str]) -> set[str]:
    """The atoms and the functors in the spellings of terms, among their other words."""
    return {found[0] for text in texts for found in _NAME.finditer(text)}


def dispatching(targets: Iterable[Predicate]) -> list[Rule]:
    rules = []
    for name, arity in sorted(targets):
        args = [Variable(f"A{at}") for at in range(arity)]
        goal = compound(name, args) if args else name
        rules.append(Rule(applied(DISPATCHER.name, [goal]), chain(AND, [CUT, goal]), _NOWHERE))
    parts = (Variable("Goal"), Variable("Name"), Variable("Arity"))
    body = [Compound("functor", parts), refusal(*parts[1:])]
    system = (Compound("':'", ("system", goal)) for goal in body)
    return [*rules, Rule(applied(DISPATCHER.name, parts[:1]), chain(AND, [*system]), _NOWHERE)]


def refusal(name: Term, arity: Term) -> Term:
    """A goal that ends the run, and that no rule can catch."""
    return Compound("throw", (Compound("refused_goal", (name, arity)),))
