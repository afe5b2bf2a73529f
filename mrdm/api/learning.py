"""`learn`."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cache
from typing import Unpack

import numpy as np
from numpy.typing import NDArray

from mrdm.api.database import Database
from mrdm.api.deriving import derive, warn_of_the_future
from mrdm.api.effort import EffortOptions, discovery_effort, within_memory
from mrdm.api.heads import arrange, head_of
from mrdm.api.result import Result
from mrdm.api.shape import Shape, language_of
from mrdm.api.theory import LearnedTheory
from mrdm.api.training import training_bias
from mrdm.discovery.target import Target
from mrdm.discovery.theories.lists import OrderedList, learn_list
from mrdm.errors import MrdmError, warn
from mrdm.grounding.definitions import Definitions
from mrdm.grounding.derived.asked import with_only
from mrdm.grounding.derived.clauses import clauses_of
from mrdm.grounding.derived.language import has_full_language
from mrdm.grounding.thresholds import read_definition
from mrdm.logic.language import DEFAULT_MAX_VARS, MAX_LITERALS, Bias, Language
from mrdm.logic.literals import Literal
from mrdm.logic.relations import Relations
from mrdm.logic.targets import Classes
from mrdm.logic.theories import NEG, Clause, Head
from mrdm.runtime.files import PathLike
from mrdm.storage.theories import stamp
from mrdm.views.conclusions import Outcome
from mrdm.views.theories import comment, preamble, theory_text

_MOST_TARGETS = 5  # for which the numbers of tables are cut


@within_memory
def learn(
    data: Database,
    target: Classes | None = None,
    *,
    exact: bool = False,
    max_literals: int | None = None,
    max_vars: int | None = None,
    distinct: bool | None = None,
    connected: bool | None = None,
    language: Result | PathLike | None = None,
    **effort: Unpack[EffortOptions],
) -> LearnedTheory:
    """The theory of least cost, literals plus errors, that is found within `time_limit` seconds.

    With `exact`, no clause may cover a wrong key, and it is the smallest that covers all others.
    Several classes give an ordered list; a `target` sets one class, or a group, against the rest.
    Bounds that are not given are the task's own, and the time is 10 seconds by default.

    >>> import mrdm
    >>> theory = learn(mrdm.load(mrdm.example("popper")), exact=True)
    >>> theory.errors, theory.is_best
    (0, True)
    """
    shape = Shape(max_vars, distinct, connected, language_of(language))
    return Lesson(data, shape, max_literals, exact, effort).learn(target)


@dataclass(frozen=True)
class Lesson:
    """The data and the options, from which theories can be learned on any of its keys."""

    data: Database
    shape: Shape
    max_literals: int | None
    exact: bool
    limits: EffortOptions

    def __post_init__(self) -> None:
        if not isinstance(self.data, Database):
            kind = type(self.data).__name__
            raise TypeError(f"a theory is learned from what mrdm.load returns, not from a {kind}")

    def keys(self) -> Relations:
        """With their classes, and no facts."""
        return self.data.keys(self.shape.language.bias if self.shape.language else None)

    def learn(
        self,
        target: Classes | None,
        rows: NDArray[np.intp] | None = None,
        classes: tuple[Sequence[str], NDArray[np.integer]] | None = None,
    ) -> LearnedTheory:
        """On the keys at `rows`, or all. `classes`, names and each row's, replace the data's."""
        effort = discovery_effort(self.limits)
        keys = self.keys() if rows is None else self.keys().only(rows)
        names, given = classes or (keys.classes, keys.key_classes)
        mode = head_of(self.data.program, keys.bias.key, names)
        head, names, labels, orders = arrange(mode, names, given, target)
        if not head.has_class and NEG not in np.take(names, labels):
            warn("there are no negative examples, so a theory that holds for anything is the best")
        masks = {names[label]: labels == label for label in orders[0][:-1]}
        targets = [Target(1.0 * own, (name,)) for name, own in masks.items() if own.std()]
        largest = self._largest(head, keys, rows, targets)
        found = learn_list(
            self._relations(largest.bias, rows),
            largest,
            labels,
            orders,
            effort,
            exact=self.exact,
            max_clauses=self.data.program.declared.theory.max_clauses,
        )
        for step in found.steps:
            warn_of_the_future(self.data, step.body)
        wrong = np.flatnonzero(found.predicted != labels)
        key = [keys.constants[cell] for cell in keys.keys[wrong[:1]].ravel().tolist()]
        outcome = Outcome(
            head,
            largest,
            self.data.program.declared.theory.max_clauses,
            self.exact,
            len(found.order),
            np.bincount(labels[wrong], minlength=len(names)).tolist(),
            str(Literal(keys.bias.key.name, tuple(key))),
            found.stop,
            found.reached,
        )
        return self._theory(found, outcome, names, keys)

    def _largest(
        self,
        head: Head,
        keys: Relations,
        rows: NDArray[np.intp] | None,
        targets: list[Target],
    ) -> Language:
        """Its cut points come from these keys alone, and no mode calls the head."""
        program, shape, bounds = self.data.program, self.shape, self.data.program.declared.theory
        longest = self.max_literals
        if longest is None and bounds.max_body == 0:
            raise MrdmError("the task allows a clause no body; give --max-literals")
        if longest is None and bounds.max_body:
            longest = min(bounds.max_body, MAX_LITERALS)
        if shape.language:
            largest = replace(shape.language, max_literals=longest)
        else:
            own = bounds.max_vars if shape.max_vars is None else shape.max_vars
            largest = replace(shape, max_vars=own).largest(self.data, longest)
        bias = largest.bias
        if rows is not None and not shape.language:
            few = max(min(largest.max_vars, DEFAULT_MAX_VARS), len(bias.key.slots))
            bias = training_bias(self.data, rows, few)
        if has_full_language(program) and not shape.language:
            bias = derive(self.data, bias, keys.keys, targets[-_MOST_TARGETS:]).bias
        needs, own_head = Definitions(program, bias, 1).needs, head.mode.predicate
        modes = [m for m in bias.modes if own_head not in {m.predicate, *needs(m.predicate)}]
        is_recursive = bounds.wants_recursion or len(modes) < len(bias.modes)
        asked = ["recursion"] * is_recursive + ["invented predicates"] * bounds.wants_invention
        if asked:
            program.log.warn_once(
                f"the task allows {' and '.join(asked)}, which mrdm does not learn; each clause "
                f"uses only the background, and not {own_head}"
            )
        cut_points = {mode: bias.cut_points[mode] for mode in modes if mode in bias.cut_points}
        return replace(largest, bias=replace(bias, modes=tuple(modes), cut_points=cut_points))

    def _relations(self, bias: Bias, rows: NDArray[np.intp] | None) -> Callable[[int], Relations]:
        last: list[Relations] = []

        @cache
        def relations_for(max_vars: int) -> Relations:
            whole = self.data.relations(max_vars, bias)
            if not last or last[0] is not whole:  # the same relations need no new index
                last[:] = whole, whole if rows is None else whole.only(rows)
            return last[1]

        return relations_for

    def _theory(
        self,
        found: OrderedList,
        outcome: Outcome,
        names: list[str],
        keys: Relations,
    ) -> LearnedTheory:
        order = found.order
        clauses = tuple(
            Clause(
                names[label],
                body.literals_of(0)[1:],
                body.types_of(0),
                {names[own]: covered[own] for own in order if covered[own] or len(order) == 2},
            )
            for label, body, whole, fired in found.steps
            for covered in [fired if outcome.head.has_class else whole]
        )
        biases = [outcome.largest.bias, *(step.body.header.language.bias for step in found.steps)]
        bias = _needed(biases, clauses)
        language, default = replace(outcome.largest, bias=bias), names[order[-1]]
        derived = clauses_of(bias.derivations, bias.schema) if bias.schema else []
        conclusion = outcome.conclusion([1 + len(clause.body) for clause in clauses])
        called = {mode.predicate for mode in bias.modes}
        recursions = Definitions(self.data.program, bias, 1).untabled(called)
        parts = [
            f":- encoding(utf8).\n{comment(conclusion)}\n{preamble(outcome.head, recursions)}",
            theory_text(outcome.head, clauses, default, language, [*bias.definitions, *derived]),
            stamp(outcome.head, language),
        ]
        figures = sum(outcome.errors), outcome.is_best, found.stop, conclusion
        return LearnedTheory("\n".join(parts), clauses, default, *figures, inputs=keys.files)


def _needed(biases: list[Bias], clauses: Sequence[Clause]) -> Bias:
    """The last, with just what the clauses use, and all that any has learnt of the user's rules."""
    used = {literal.predicate for clause in clauses for literal in clause.body}
    last, literals = biases[-1], (literal for clause in clauses for literal in clause.body)
    modes = tuple(mode for mode in last.modes if mode.predicate in used)
    called = {last.modes[at] for literal in literals for at in last.modes_with(*literal)}
    bias = with_only(replace(last, modes=modes), called)
    return replace(
        bias,
        definitions=tuple(t for t in bias.definitions if read_definition(t)[0].predicate in used),
        unsteady=tuple(sorted({name for one in biases for name in one.unsteady})),
        failing=tuple(sorted({name for one in biases for name in one.failing})),
    )
