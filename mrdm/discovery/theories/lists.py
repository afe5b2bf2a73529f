"""An ordered list: clauses for each class in turn, on the keys that earlier ones have left."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from mrdm.discovery.deepening import Stop
from mrdm.discovery.theories.background import Background
from mrdm.discovery.theories.ladder import Rung
from mrdm.discovery.theories.learner import Learner
from mrdm.discovery.theories.pool import Task
from mrdm.logic.language import Language
from mrdm.logic.relations import Relations
from mrdm.search.run import Effort
from mrdm.storage.queries import QuerySet


class Step(NamedTuple):
    """A clause, and how many keys of each class it covers, and is the first to cover."""

    label: int
    body: QuerySet
    covered: list[int]
    fired: list[int]


class OrderedList(NamedTuple):
    """`predicted` has a class for each key. `reached` is that of a search that had to `stop`."""

    order: Sequence[int]
    steps: list[Step]
    predicted: NDArray[np.intp]
    stop: Stop | None
    reached: list[Rung]


def learn_list(
    relations_for: Callable[[int], Relations],
    largest: Language,
    labels: NDArray[np.intp],
    orders: Sequence[Sequence[int]],
    effort: Effort,
    *,
    exact: bool,
    max_clauses: int | None,
) -> OrderedList:
    """The best list in any of these orders of the classes."""

    def cost(found: OrderedList) -> tuple[int, int]:
        errors = int((found.predicted != labels).sum())
        return errors * exact, errors + sum(1 + int(step.body.sizes[0]) for step in found.steps)

    background = Background(relations_for, len(largest.bias.key.slots))
    lists = [
        _in_order(background, largest, labels, order, share, exact, max_clauses)
        for order, share in zip(orders, _shares(effort, len(orders)), strict=True)
        if order is orders[0] or effort.budget.seconds_left() > 0
    ]
    best = min(lists, key=cost)
    stopped = next((one for one in (best, *lists) if one.stop), best)
    stop = stopped.stop or ("time" if len(lists) < len(orders) else None)
    return best._replace(stop=stop, reached=stopped.reached)


def _shares(effort: Effort, count: int) -> Iterator[Effort]:
    """Each gets its part of the time that is left when its turn comes."""
    for left in range(count, 0, -1):
        yield replace(effort, budget=effort.budget.within(effort.budget.seconds_left() / left))


def _in_order(
    background: Background,
    largest: Language,
    labels: NDArray[np.intp],
    order: Sequence[int],
    effort: Effort,
    exact: bool,
    max_clauses: int | None,
) -> OrderedList:
    """The last class of the `order` is the default. Keys of classes outside it are errors."""
    predicted, is_open = np.full(len(labels), order[-1], np.intp), np.ones(len(labels), bool)
    steps: list[Step] = []
    stop: Stop | None = None
    reached: list[Rung] = []
    for place, share in enumerate(_shares(effort, len(order) - 1)):
        label = order[place]
        room = None if max_clauses is None else max_clauses - len(steps)
        if room == 0:
            break
        later = np.isin(labels, order[place + 1 :])
        task = Task(is_open & (labels == label), is_open & later, exact, room)
        learned = Learner(background, largest, task, share).learn()
        if learned.stop:
            stop, reached = learned.stop, learned.reached
        covers = [cover & is_open for cover in learned.covers]
        for at in np.argsort([-(cover & task.positives).sum() for cover in covers], kind="stable"):
            covered, fired = (
                np.bincount(labels[keys], minlength=max(*order, int(labels.max())) + 1).tolist()
                for keys in (covers[at], covers[at] & is_open)
            )
            steps.append(Step(label, learned.bodies[at], covered, fired))
            predicted[covers[at]], is_open[covers[at]] = label, False
    return OrderedList(order, steps, predicted, stop, reached)
