"""Which arguments a rule must be given, and which it can list.

    next(A,B) :- B is A+1.              lists B, given A
    first(T,C) :- cargo(T,C), !.        gives C, given T, but does not list it: with C bound,
                                        it holds for the later cargoes too

An argument is *listed* if the call binds it, and binding it first only picks among the answers.
This reads the clauses and runs nothing, so that all data with the same rules has the same modes.
"""

from collections import Counter
from collections.abc import Iterable, Set
from dataclasses import dataclass, field, replace
from itertools import combinations

from mrdm.engine.analysis import RuleSet
from mrdm.engine.builtins import COMPARING, META, OUTPUT, TESTS
from mrdm.engine.dispatch import DISPATCHER, names_in
from mrdm.engine.translation import parameters_of
from mrdm.logic.literals import Predicate
from mrdm.logic.rules import CUT, Rule
from mrdm.logic.terms import (
    AND,
    OR,
    Chain,
    Compound,
    Term,
    Variable,
    applied,
    arguments,
    chain,
    predicate_of,
    spell,
    variables,
)

_MOST_TRIED = 8
# The sets of arguments that are enough for a built-in. For any other, all but the last are.
_ENOUGH: dict[tuple[str, int], list[list[int]]] = {
    ("is", 2): [[1]],
    ("succ", 2): [[0], [1]],
    ("plus", 3): [[0, 1], [0, 2], [1, 2]],
    ("append", 3): [[0, 1], [2]],
    ("atom_concat", 3): [[0, 1], [2]],
    ("member", 2): [[1]],
    ("nextto", 3): [[2]],
    ("arg", 3): [[1]],
    ("functor", 3): [[0]],
    ("sub_atom", 5): [[0]],
    ("select", 3): [[1], [0, 2]],
    ("nth0", 3): [[1]],
    ("nth1", 3): [[1]],
    ("max_member", 2): [[1]],
    ("min_member", 2): [[1]],
    ("memberchk", 2): [[0, 1]],
    ("'=..'", 2): [[0], [1]],
}


@dataclass
class _State:
    """The variables that are `ground`, and those that a caller may or may not have bound."""

    ground: set[str]
    open: set[str]
    is_touched: bool
    """Whether the clause has used an open variable, so that a cut would depend on it."""
    equations: list[tuple[Term, ...]] = field(default_factory=list)

    def copy(self) -> _State:
        return replace(self, ground={*self.ground}, open={*self.open}, equations=[*self.equations])

    def knows(self, term: Term) -> bool:
        return self.ground.issuperset(variables(term))

    def is_open(self, term: Term) -> bool:
        return not (self.open - self.ground).isdisjoint(variables(term))

    def bind(self, terms: Iterable[Term]) -> bool:
        self.ground |= {name for term in terms for name in variables(term)} - {"_"}
        for sides in self.equations:
            if any(map(self.knows, sides)):
                self.equations.remove(sides)
                return self.bind(sides)
            if any(map(self.is_open, sides)):
                self.open.update(name for side in sides for name in variables(side))
        return True


class Bindings:
    def __init__(self, rules: RuleSet) -> None:
        self._rules = rules
        self._known: dict[tuple[Predicate, frozenset[int], frozenset[int]], bool] = {}

    def inputs(self, predicate: Predicate, given: Set[int], either: Set[int]) -> list[set[int]]:
        """The smallest sets of the positions `either` that let a call list the rest of them."""
        for size in range(len(either) if len(either) <= _MOST_TRIED else 1):
            subsets = map(set, combinations(sorted(either), size))
            if found := [
                one for one in subsets if self.lists(predicate, given | one, either - one)
            ]:
                return found if self._rules.is_datalog(predicate) else found[:1]
        return [{*either}]

    def lists(self, predicate: Predicate, given: Set[int], listed: Set[int]) -> bool:
        """Whether a call with the positions `given` binds all the others, and lists `listed`."""
        if predicate not in self._rules.defined:
            args = tuple(Variable(f"A{at}") for at in range(predicate.arity))
            goal = Compound(predicate.name, args)
            return self._clause(goal, goal, given, listed)
        key = predicate, frozenset(given), frozenset(listed)
        if key not in self._known:
            before = dict(self._known) if self._rules.cycle(predicate) else self._known
            self._known[key] = True  # what a recursive call may assume
            rules: list[Rule] = self._rules.rules.get(predicate, [])
            may_end = given or not self._rules.cycle(predicate) or self._rules.is_datalog(predicate)
            if not (may_end and all(self._clause(*rule[:2], given, listed) for rule in rules)):
                self._known = before
                self._known[key] = False
        return self._known[key]

    def _clause(self, head: Term, body: Term, given: Set[int], listed: Set[int]) -> bool:
        args, uses = arguments(head), Counter(variables(head))
        outputs = [args[at] for at in listed]
        is_touched = not all(isinstance(one, Variable) and uses[one.name] == 1 for one in outputs)
        state = _State(set(), {name for one in outputs for name in variables(one)}, is_touched)
        state.bind(args[at] for at in given)
        others = [arg for at, arg in enumerate(args) if at not in given]
        return self._runs(body, state) and all(map(state.knows, others))

    def _maps(self, closure: Term, extra: int, state: _State) -> bool:
        """Whether it lists the last of the arguments that are added, given the others."""
        added, inner = [Variable(f"added {at}") for at in range(extra)], state.copy()
        inner.bind(added[:-1])
        inner.open.add(added[-1].name)
        inner.is_touched = False
        return self._runs(Compound("call", (closure, *added)), inner)

    def _runs(self, goal: Term, state: _State) -> bool:
        match goal:
            case Chain("','", parts):
                return all(self._runs(part, state) for part in parts)
            case Chain("';'", parts) | Compound("'|'", parts):
                branches = [state.copy() for _ in parts]
                runs = all(map(self._runs, parts, branches, strict=False))
                state.ground = set.intersection(*(branch.ground for branch in branches))
                state.is_touched = any(branch.is_touched for branch in branches)
                return runs
            case Compound("'->'" | "'*->'" | "once", (test, *then)):
                return not state.is_open(test) and all(self._runs(g, state) for g in (test, *then))
            case Compound("catch", (inner, ball, recovery)):
                if state.is_open(inner) and "throw" in names_in([spell(inner)]):  # as a cut would
                    return False
                caught = chain(AND, [Compound("=", (ball, "caught")), recovery])
                fails = recovery in ("fail", "false")
                return self._runs(inner if fails else Chain(OR, (inner, caught)), state)
            case Compound("':'", (_, inner)):
                return self._runs(inner, state)
            case Compound("call", (Compound("'>>'", (parameters, body)), *added)):
                pairs = list(zip(parameters_of(parameters) or (), added, strict=False))
                rest = Compound("call", (body, *added[len(pairs) :]))
                return self._runs(chain(AND, [*(Compound("=", one) for one in pairs), rest]), state)
            case Compound("maplist" | "foldl" | "convlist" | "scanl", (closure, _, *_, result)) if (
                state.is_open(result) and not self._maps(closure, len(arguments(goal)) - 1, state)
            ):
                return False
            case Compound("call", (closure, *added)):
                if (own := predicate_of(closure)) and added:
                    return self._runs(applied(own.name, [*arguments(closure), *added]), state)
                return not any(map(state.is_open, added)) and self._runs(closure, state)
            case Variable():
                return not state.is_open(goal)
        called, args = predicate_of(goal), arguments(goal)
        if goal == CUT or called is None:
            return not state.is_touched
        state.is_touched |= state.is_open(goal)
        if called in self._rules.defined:
            given = {at for at, arg in enumerate(args) if state.knows(arg)}
            listed = {at for at, arg in enumerate(args) if state.is_open(arg)}
            if DISPATCHER in self._rules.needs(called):  # a goal need not be ground
                goals = {at for at, arg in enumerate(args) if arguments(arg)} - listed
                others = [arg for at, arg in enumerate(args) if at not in goals]
                return self.lists(called, given | goals, listed) and state.bind(others)
            return self.lists(called, given, listed) and state.bind(args)
        return _built_in_runs(called, args, state)


def _built_in_runs(called: Predicate, args: tuple[Term, ...], state: _State) -> bool:
    unknown = [name for arg in args for name in variables(arg) if name not in state.ground]
    if called in OUTPUT or called in (("dif", 2), ("throw", 1)):
        return True
    if called == ("=", 2):
        state.equations.append(args)
        return state.bind([])
    if called in COMPARING:
        return not unknown
    if called == ("'#='", 2):
        return len(unknown) < 2 and state.bind(args)
    if called in TESTS or called in META:
        has_result = called in META and called.arity > 2
        is_steady = not any(map(state.is_open, args[:-1] if has_result else args))
        return is_steady and state.bind(args[-1:] if has_result else [])
    enough = _ENOUGH.get(called, [list(range(max(1, called.arity - 1)))])
    is_given = any(
        all(state.knows(arg) for at, arg in enumerate(args) if at in one) for one in enough
    )
    return is_given and state.bind(args)
