"""What can be told about rules without running them: which calls which, and how."""

from collections.abc import Iterable, Mapping, Set
from functools import cache, cached_property
from itertools import takewhile

import numpy as np
lazy import networkx as nx

from mrdm.engine.builtins import (
    BUILTINS,
    CLPFD,
    COMPARING,
    CONSTRAINTS,
    DCG_BASICS,
    MAKE_NAMES,
    META,
    OUTPUT,
    TESTS,
)
from mrdm.engine.dispatch import DISPATCHER, dispatching, names_in
from mrdm.engine.translation import NOT, Call, Translator, has_cut
from mrdm.logic.facts import Facts
from mrdm.logic.literals import Predicate
from mrdm.logic.rules import CUT, TRUE, Rule, capitalised_constant
from mrdm.logic.terms import (
    AND,
    Term,
    arguments,
    chain,
    is_flat,
    members,
    predicate_of,
    spell,
    variables,
)

_MAKE_NO_VALUE = TESTS | COMPARING | OUTPUT | {Predicate("=", 2)}
_CONTROL = (("not", 1), ("once", 1), ("ignore", 1), ("forall", 2))
_TAKE_SETS = ((NOT, 1), ("not", 1), ("forall", 2), ("setof", 3), ("'^'", 2))
_SEE_ORDER = {Predicate(CUT, 0), *META}.difference(_TAKE_SETS)
_LOGICAL = {Predicate("=", 2), Predicate(TRUE, 0), *CONSTRAINTS}


class RuleSet:
    """The rules of a program. Each is checked only if something needs it.

    `stated` are the predicates that have facts, and `defined` all that a rule may call, which
    those that are `declared` may be without any clause.
    """

    def __init__(
        self, rules: Mapping[Predicate, list[Rule]], facts: Facts, declared: Set[Predicate]
    ) -> None:
        self.rules = rules
        self.stated = set(facts.predicates)
        self.defined = {*self.stated, *rules, *declared}
        self._facts = facts
        self.surveys = cache(self._surveys)
        self.needs = cache(self._needs)
        self.is_datalog = cache(self._is_datalog)
        self._plain = cache(self._plain_relations)

    def own(self, predicate: Predicate) -> list[Rule]:
        return self._dispatching if predicate == DISPATCHER else self.rules.get(predicate, [])

    def written_needs(self, predicates: Iterable[Predicate]) -> set[Predicate]:
        """These, and all that they call with the goal written out."""
        found, new = set[Predicate](), {*predicates}
        while new:
            found |= new
            new = {called for one in new - {DISPATCHER} for called in self._callees(one)} - found
        return found

    def check(self, predicate: Predicate) -> None:
        """Raise the typing mistakes in its own clauses."""
        rules = self.rules.get(predicate, [])
        are_facts = predicate in self.stated or all(rule.body == TRUE for rule in rules)
        for rule in rules:
            if mistake := rule.fault or (are_facts and capitalised_constant(rule)):
                raise mistake

    def calls(self, predicate: Predicate) -> list[Call]:
        return [call for survey in self.surveys(predicate) for call in survey.calls]

    def built_ins(self, predicate: Predicate) -> set[Predicate]:
        """Those that it calls, directly or not."""
        calls = (call for one in {predicate, *self.needs(predicate)} for call in self.calls(one))
        return {call.predicate for call in calls if not call.is_own}

    def cycle(self, predicate: Predicate) -> Set[Predicate]:
        """The predicates that it calls and is called by. None, unless it is recursive."""
        return self._cycles[predicate] if predicate in self.needs(predicate) else set()

    def recursions(self, predicate: Predicate) -> list[Predicate]:
        return sorted(filter(self.cycle, self.needs(predicate)))

    def can_table(self, called: Set[Predicate]) -> dict[Predicate, bool]:
        """For each recursion that these need, whether a table ends and changes no answer."""
        needed, found = {*called}.union(*map(self.needs, called)), {}
        for one in sorted(filter(self.cycle, needed - {DISPATCHER})):
            calls = (call for own in needed if one in self.needs(own) for call in self.calls(own))
            built_ins = {call.predicate for call in calls if not call.is_own}
            found[one] = self.is_datalog(one) and built_ins.isdisjoint(_SEE_ORDER)
        return found

    def is_logical(self, predicate: Predicate) -> bool:
        """Whether a constraint on its arguments gives the same before the call and after it."""
        return self.built_ins(predicate) <= _LOGICAL

    def can_list(self, predicate: Predicate, inputs: Iterable[int]) -> bool:
        """Whether one open call gives what all the calls with `inputs` bound would give.

            heavy(A) :- weight(A, W), W > 3.     can be listed: `weight` binds A before the test
            light(A) :- \\+ heavy(A).             cannot

        It holds if each clause has no cut, and starts with joined goals on plain relations that
        bind those arguments, and if no recursion could go on for ever on values that no key has.
        """
        self.check(predicate)
        inputs = list(inputs)
        is_finite = not inputs or self.is_datalog(predicate)
        return is_finite and self._binds(predicate, inputs, self._plain(predicate))

    def bound_first(self, predicate: Predicate) -> list[int]:
        """The arguments that the first goals of each clause bind, joined or not."""
        plain = self._plain(predicate)
        positions = range(predicate.arity) if self.is_datalog(predicate) else ()
        return [at for at in positions if self._binds(predicate, [at], plain, joined=False)]

    def relaxed(self, predicate: Predicate) -> RuleSet:
        """Its rules with only their first goals, which give more answers, and no error."""
        plain = self._plain(predicate)
        rules = {
            one: [
                rule._replace(body=chain(AND, [TRUE, TRUE, *_plain_goals(rule.body, plain)]))
                for rule in self.rules[one]
            ]
            for one in {predicate, *plain} & self.rules.keys()
        }
        return RuleSet(rules, self._facts, self.defined)

    def _surveys(self, predicate: Predicate) -> list[Translator]:
        translators = [Translator(rule, self.defined) for rule in self.own(predicate)]
        for translator in translators:
            translator.body(as_set=False)
        return translators

    def _callees(self, predicate: Predicate) -> set[Predicate]:
        return {call.predicate for call in self.calls(predicate) if call.is_own}

    def _needs(self, predicate: Predicate) -> set[Predicate]:
        """The predicates that this one calls, directly or not."""
        direct = self._callees(predicate)
        if not any(map(self._callees, direct)):
            return direct
        return direct.union(*(nx.descendants(self._graph, one) for one in direct & {*self._graph}))

    @cached_property
    def _dispatching(self) -> list[Rule]:
        """A goal in a variable gets its name from a clause that the calling rules can reach."""
        callers, new = set[Predicate](), {DISPATCHER}
        while new:
            callers |= new
            new = {one for one in self.rules if new & self._callees(one)} - callers
        allowed = self.defined | BUILTINS | CLPFD | DCG_BASICS | OUTPUT
        seen, targets, new = {DISPATCHER}, {Predicate("=", 2), Predicate(TRUE, 0)}, callers
        while new := self.written_needs(new) - seen:
            seen |= new
            calls = [call for one in new for call in self.calls(one)]
            terms = [arg for call in calls for arg in _data_in(call)]
            terms += (arg for one in new for rule in self.own(one) for arg in arguments(rule.head))
            cells = (self._facts.spell(np.unique(self._facts.table(one))) for one in new)
            names = names_in([*map(spell, terms), *(cell for own in cells for cell in own)])
            if any(call.predicate in MAKE_NAMES and not call.is_own for call in calls):
                names.update(one.name for one in self.defined)
            targets.update(one for one in allowed if one.name in names)
            new = targets & self.defined
        return dispatching(targets)

    @cached_property
    def _graph(self) -> nx.DiGraph[Predicate]:
        graph: nx.DiGraph[Predicate] = nx.DiGraph(
            {one: list(self._callees(one)) for one in self.rules}
        )
        if DISPATCHER in graph:
            graph.add_edges_from((DISPATCHER, one) for one in self._callees(DISPATCHER))
        return graph

    @cached_property
    def _cycles(self) -> dict[Predicate, set[Predicate]]:
        return {
            one: component
            for component in nx.strongly_connected_components(self._graph)
            for one in component
            if len(component) > 1 or self._graph.has_edge(one, one)
        }

    def _is_datalog(self, predicate: Predicate) -> bool:
        """Whether each recursion that it needs just joins and tests, so that its tables end."""
        recursions = self.recursions(predicate)
        for one in recursions:
            calls = [call for call in self.calls(one) if call.predicate not in META]
            args = [arg for rule in self.own(one) for arg in arguments(rule.head)]
            args += (arg for call in calls if call.predicate not in COMPARING for arg in call.args)
            if not all(map(is_flat, args)) or not all(
                call.is_own or call.predicate in _MAKE_NO_VALUE for call in calls
            ):
                return False
        return not recursions or self.built_ins(predicate).isdisjoint(CONSTRAINTS)

    def _plain_relations(self, predicate: Predicate) -> set[Predicate]:
        plain = self.needs(predicate) | {predicate}
        while failing := {one for one in plain if not self._binds(one, range(one.arity), plain)}:
            plain -= failing
        return plain

    def _binds(
        self,
        predicate: Predicate,
        positions: Iterable[int],
        plain: Set[Predicate],
        *,
        joined: bool = True,
    ) -> bool:
        for rule in self.own(predicate):
            wanted = {name for at in positions for name in variables(arguments(rule.head)[at])}
            goals = _plain_goals(rule.body, plain)
            bound = _joined(goals) if joined else {name for one in goals for name in variables(one)}
            if has_cut(rule.body) or not wanted <= bound - {"_"}:
                return False
        return True


def restates_control(predicate: Predicate, rules: list[Rule]) -> bool:
    """Old programs define `not/1` and the like. The built-ins end on more recursions."""
    if predicate not in _CONTROL:
        return False
    calls = RuleSet({predicate: rules}, Facts(), set()).calls(predicate)
    called = {call.predicate for call in calls if call.predicate.arity}
    return DISPATCHER in called and called <= {DISPATCHER, *META}


def _data_in(call: Call) -> list[Term]:
    """The arguments but for goals, which are calls of their own."""
    goals = {} if call.is_own else META.get(call.predicate, {})
    return [arg for at, arg in enumerate(call.args) if at not in goals]


def _plain_goals(body: Term, plain: Set[Predicate]) -> list[Term]:
    return list(takewhile(lambda goal: predicate_of(goal) in plain, members(body)))


def _joined(goals: list[Term]) -> set[str]:
    """Their variables, up to a goal that starts a cross product."""
    bound = set[str]()
    for goal in goals:
        own = set(variables(goal)) - {"_"}
        if bound and own and not bound & own:
            break
        bound |= own
    return bound
