"""An ordered list: clauses for each class in turn, on the keys that earlier ones have left."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from mrdm.discovery.deepening import Stop
from mrdm.discovery.theories.ladder import Rung
from mrdm.discovery.theories.learner import Learner
from mrdm.discovery.theories.pool import Task
from mrdm.logic.language import Language
from mrdm.logic.relations import Relations
from mrdm.search.run import Effort
from mrdm.storage.queries import QuerySet


class Step(NamedTuple):
    """A clause, and how many keys of each class it covers, of those that reach its class's turn."""

    label: int
    body: QuerySet
    covered: list[int]


class OrderedList(NamedTuple):
    """`predicted` has a class for each key. `reached` is the last class's."""

    steps: list[Step]
    predicted: NDArray[np.intp]
    stop: Stop | None
    reached: list[Rung]


def learn_list(
    relations_for: Callable[[int], Relations],
    largest: Language,
    labels: NDArray[np.intp],
    order: Sequence[int],
    effort: Effort,
    *,
    exact: bool,
    max_clauses: int | None,
) -> OrderedList:
    """The last class of the `order` is the default. Keys of classes outside it are errors."""
    predicted, is_open = np.full(len(labels), order[-1], np.intp), np.ones(len(labels), bool)
    steps: list[Step] = []
    stop: Stop | None = None
    reached: list[Rung] = []
    for place, label in enumerate(order[:-1]):
        room = None if max_clauses is None else max_clauses - len(steps)
        if room == 0:
            break
        later = np.isin(labels, order[place + 1 :])
        task = Task(is_open & (labels == label), is_open & later, exact, room)
        share = effort.budget.within(effort.budget.seconds_left() / (len(order) - 1 - place))
        learned = Learner(relations_for, largest, task, replace(effort, budget=share)).learn()
        stop, reached = stop or learned.stop, learned.reached
        covers = [cover & is_open for cover in learned.covers]
        for at in np.argsort([-(cover & task.positives).sum() for cover in covers], kind="stable"):
            covered = np.bincount(labels[covers[at]], minlength=max(*order, labels.max()) + 1)
            steps.append(Step(label, learned.bodies[at], covered.tolist()))
            predicted[covers[at]], is_open[covers[at]] = label, False
    return OrderedList(steps, predicted, stop, reached)
