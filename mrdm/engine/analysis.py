"""What can be told about rules without running them."""

from collections.abc import Iterable, Mapping, Set

from mrdm.engine.translation import Translation, translate
from mrdm.logic.constants import atom
from mrdm.logic.literals import Predicate
from mrdm.logic.rules import TRUE, Rule, capitalised_constant
from mrdm.logic.terms import Term, arguments, is_flat, members, predicate_of, variables

_CUT = atom("!")


class RuleSet:
    """The rules of a program. Each is checked only if something needs it.

    `stated` are the predicates that have facts, and `defined` all that a rule may call.
    """

    def __init__(
        self, rules: Mapping[Predicate, list[Rule]], stated: Set[Predicate], defined: Set[Predicate]
    ) -> None:
        self.rules = rules
        self.stated = stated
        self.defined = defined
        self._translations: dict[Predicate, list[Translation]] = {}
        self._needs: dict[Predicate, set[Predicate]] = {}

    def translations(self, predicate: Predicate) -> list[Translation]:
        if predicate not in self._translations:
            rules = self.rules.get(predicate, [])
            if predicate in self.stated or all(rule.body == TRUE for rule in rules):
                for rule in rules:
                    if mistake := capitalised_constant(rule):
                        raise mistake
            self._translations[predicate] = [translate(rule, self.defined) for rule in rules]
        return self._translations[predicate]

    def needs(self, predicate: Predicate) -> set[Predicate]:
        """The predicates that this one calls, directly or not."""
        if predicate not in self._needs:
            found: set[Predicate] = set()
            waiting = [predicate]
            while waiting:
                own = self.translations(waiting.pop())
                new = {call.predicate for clause in own for call in clause.calls} - found
                found |= new
                waiting += sorted(new)
            self._needs[predicate] = found
        return self._needs[predicate]

    def wants_tabling(self, predicate: Predicate) -> bool:
        """Whether it is recursive as Datalog is, so that tabling ends and keeps its meaning.

        Recursion that builds or takes apart terms, or goes through a negation or an aggregate,
        runs as in plain Prolog.
        """
        cycle = {other for other in self.needs(predicate) if predicate in self.needs(other)}
        for member in cycle:
            for rule, clause in zip(self.rules[member], self.translations(member), strict=True):
                calls = [call for call in clause.calls if call.predicate in cycle]
                args = [*arguments(rule.head), *(arg for call in calls for arg in call.args)]
                if any(call.guarded for call in calls) or not all(map(is_flat, args)):
                    return False
        return bool(cycle)

    def can_list(self, predicate: Predicate, inputs: Iterable[int]) -> bool:
        """Whether one open call gives what all the calls with `inputs` bound would give.

            heavy(A) :- weight(A, W), W > 3.     can be listed: `weight` binds A before the test
            light(A) :- \\+ heavy(A).             cannot

        It holds if each clause has no cut, and starts with joined goals on plain relations that
        bind those arguments.
        """
        plain = self.needs(predicate) | {predicate}
        while failing := {one for one in plain if not self._binds(one, range(one.arity), plain)}:
            plain -= failing
        return self._binds(predicate, list(inputs), plain)

    def _binds(self, predicate: Predicate, positions: Iterable[int], plain: Set[Predicate]) -> bool:
        for rule in self.rules.get(predicate, []):
            wanted = {name for at in positions for name in variables(arguments(rule.head)[at])}
            if _has_cut(rule.body) or not wanted <= _bound_first(rule.body, plain):
                return False
        return True


def _bound_first(body: Term, plain: Set[Predicate]) -> set[str]:
    """The variables of the first goals, up to one that is not plain or starts a cross product."""
    bound: set[str] = set()
    for goal in members(body):
        own = set(variables(goal)) - {"_"}
        if predicate_of(goal) not in plain or (bound and own and not bound & own):
            break
        bound |= own
    return bound


def _has_cut(body: Term) -> bool:
    return body == _CUT or any(map(_has_cut, arguments(body)))
