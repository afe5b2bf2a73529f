"""Improve a theory for one task until it is proved the best, or a limit is reached.

1. Climb the ladder, and on each rung find the cheapest clause for each positive.
2. In between, search finished rungs again for what all but a clause or two of the theory leave.
3. At the top, list every clause that a better theory could need, and branch and bound among those.
"""

import math
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from itertools import combinations
from threading import Timer
from typing import NamedTuple

import numpy as np

from mrdm.discovery.deepening import Stop
from mrdm.discovery.keysets import KeySets
from mrdm.discovery.theories.background import Background
from mrdm.discovery.theories.candidates import Candidates, Cheapest, Undominated
from mrdm.discovery.theories.choice import choose
from mrdm.discovery.theories.ladder import Ladder, Rung
from mrdm.discovery.theories.pool import Chosen, Mask, Pool, Task, key_rows
from mrdm.discovery.theories.proof import MOST_CLAUSES, MOST_KEYS, Proof
from mrdm.discovery.theories.sample import Sample
from mrdm.errors import LimitError, TimeLimitError
from mrdm.logic.language import MAX_LITERALS, Language
from mrdm.queries.encoding import Encoding
from mrdm.runtime.threads import run_threads
from mrdm.search.run import Effort, Found, Search
from mrdm.storage.header import Header
from mrdm.storage.queries import QuerySet

_GRACE = 0.1  # seconds in which a search that is late may wind up
_LEAST_TURN = 0.03  # seconds
_QUICK_TRIES, _THOROUGH_TRIES = 5, 200


class Learned(NamedTuple):
    """Each clause's body and keys. Without a `stop`, no theory of the language costs less."""

    bodies: list[QuerySet]
    covers: list[Mask]
    stop: Stop | None
    reached: list[Rung]


class Learner:
    """`best` is a theory of `known`, whose clauses have been run on all keys.

    `pool` has those, at the same places, and then others that have been run only on the sample.
    """

    def __init__(
        self, background: Background, largest: Language, task: Task, effort: Effort
    ) -> None:
        self.background, self.largest, self.task = background, largest, task
        self.effort, self.budget = effort, effort.budget
        top = Rung(largest.max_vars, largest.max_literals or MAX_LITERALS)
        self.ladder = Ladder(len(largest.bias.key.slots), top)
        self.indexed: tuple[Encoding, Search] | None = None
        self.check_seconds = 0.0
        self.known = Pool(KeySets.none(len(task.positives)))
        self.best: Chosen = ()
        self.sample = Sample(task)
        self._resample()

    def learn(self) -> Learned:
        stop: Stop | None = None
        try:
            self._climb()
            while not self._prove():
                self._climb()
        except LimitError as error:
            stop = "time" if isinstance(error, TimeLimitError) else "memory"
        bodies = list(map(self.known.body, self.best))
        covers = list(map(self.known.sets.mask, self.best))
        return Learned(bodies, covers, stop, sorted(self.ladder.reached))

    def _climb(self) -> None:
        """Until nothing is left to try. Searching again gets half the time of climbing."""
        credit = 0.0
        while True:
            started = time.monotonic()
            again = next(self._untried(credit), None)
            if again:
                self.tried.add(again)
                self._seek(
                    *again, min(self.budget.seconds_left(), _turn(self.ladder.reached[again[0]]))
                )
                credit -= time.monotonic() - started
            elif self.ladder.is_complete:
                return
            else:
                self._climb_once()
                credit += (time.monotonic() - started) / 2
            self.budget.check_time()

    def _climb_once(self) -> None:
        rung, guess = self.ladder.next()
        if guess == math.inf:
            raise LimitError("stopped: out of memory")
        left = self.budget.seconds_left()
        seconds = min(left, _turn(guess)) if self.ladder.reached else max(left, 1)
        found, seconds = self._seek(rung, (), seconds)
        if found:
            self.ladder.finish(rung, seconds, found.wants_literals, found.wants_variables)
        else:
            self.ladder.fail(rung, seconds)

    def _untried(self, credit: float) -> Iterator[tuple[Rung, Chosen]]:
        """A finished rung that holds the theory, and the clauses that stay."""
        own = self.known.sets.take(self.best)
        variables, literals = own.variables.max(initial=0), own.lengths.max(initial=0)
        rungs = [
            rung
            for rung, seconds in self.ladder.reached.items()
            if self.ladder.is_complete
            or (seconds <= credit and rung.variables >= variables and rung.literals >= literals)
        ]
        for dropped in range(min(1 + self.ladder.is_complete, len(self.best)) + 1):
            for given in combinations(self.best, len(self.best) - dropped):
                yield from ((rung, given) for rung in rungs if (rung, given) not in self.tried)

    def _seek(self, rung: Rung, given: Chosen, seconds: float) -> tuple[Found | None, float]:
        """Find clauses to go with those given. Return the search, if it ended, and its time."""
        objective = Cheapest(self.own.beyond(self.pool.covered(given)), self.pool)
        before = len(self.pool)
        try:
            self._index(rung.variables)
            started = time.monotonic()
            found = self._search(rung, objective, seconds)
        except LimitError as error:
            return None, seconds if isinstance(error, TimeLimitError) else math.inf
        seconds = time.monotonic() - started
        if len(self.pool) > before:
            self._choose(_QUICK_TRIES)
        return None if objective.is_late else found, seconds

    def _prove(self) -> bool:
        """Whether no theory costs less. False means that the theory or the sample has changed."""
        if self._choose(_THOROUGH_TRIES):
            return False
        if self.sample.take_in(self.task.errors(self.known.covered(self.best))):
            self._resample()
            return False
        cost, left = self.pool.cost(self.best, self.own), self.budget.seconds_left()
        is_incomplete = self.task.exact and self.own.errors(self.pool.covered(self.best)).any()
        if is_incomplete and not self.task.max_clauses:  # the question is then whether any is exact
            cheapest = Cheapest(self.own.beyond(self.pool.covered(self.best)), self.pool)
            self._search(self.ladder.top, cheapest, left)
            if self._choose(0):
                return False
            is_late = cheapest.is_late
        else:
            undominated = Undominated(self.own, self.pool, cost)
            self._search(self.ladder.top, undominated, left / 2)
            if is_late := undominated.is_late:
                self._choose(math.inf)
            else:
                is_sample = self.pool is not self.known
                better, is_late = self._branch_and_bound(cost)
                if better is not None and self._adopt(better) and is_sample:
                    return False
        if is_late:
            raise TimeLimitError("stopped: there is no time for a proof")
        return True

    def _branch_and_bound(self, cost: int) -> tuple[Chosen | None, bool]:
        """The best theory of the pool if it costs less, and whether the time ran out first."""
        if len(self.pool) >= MOST_CLAUSES or len(self.keys) >= MOST_KEYS:
            raise LimitError("stopped: there are too many clauses or keys for a proof")
        proof, found = Proof(self.pool, self.own, cost), list[Chosen | None]()
        with _late_after(self.budget.seconds_left(), proof):
            run_threads(
                [lambda: found.append(proof.run())],
                stop=lambda: None if found else setattr(proof, "is_late", True),
                found=int,
                budget=self.budget.within(math.inf),
            )
        return found[0], bool(proof.is_late)

    def _choose(self, tries: float) -> bool:
        return self._adopt(choose(self.pool, self.own, self.best, tries, self.budget))

    def _search(self, rung: Rung, objective: Candidates, seconds: float) -> Found:
        """Add to the pool what the objective keeps in this time."""
        search = self._index(rung.variables)
        bias, (variables, literals) = self.background.relations.bias, rung
        language = replace(self.largest, bias=bias, max_vars=variables, max_literals=literals)
        effort = replace(self.effort, budget=self.budget.within(seconds + _GRACE))
        with _late_after(seconds, objective):
            found = search.run(language, objective, effort)
        header = Header(language, len(self.keys), {}, 1, None, (), "findings")
        if any(len(batch.sizes) for batch in found.batches):
            queries = QuerySet.gather(header, search.labels, found.batches)
            self.pool.add(queries, queries.tallies.view(np.uint64))
        return found

    def _index(self, variables: int) -> Search:
        """Of the sample's keys."""
        self.background.widen(variables, self.budget.seconds_left() + _GRACE)
        bias, encoding = self.background.relations.bias, self.background.encoding
        if not self.indexed or self.indexed[0] is not encoding:
            self.indexed = encoding, Search(bias, encoding._replace(keys=encoding.keys[self.keys]))
        return self.indexed[1]

    def _adopt(self, proposal: Chosen) -> bool:
        """Take what helps of a theory of the pool. Return whether anything changed."""
        if self.pool.cost(proposal, self.own) >= self.pool.cost(self.best, self.own):
            return False
        if self.pool is self.known:
            self.best = proposal
            return True
        if self.check_seconds > self.budget.seconds_left() + 2 * _GRACE:
            raise TimeLimitError("stopped: there is no time to check more clauses")
        started = time.monotonic()
        checked = self._check(proposal)
        self.check_seconds = time.monotonic() - started
        useful = self.known.useful(self.task)
        starts = self.best, tuple(clause for clause in checked if useful[clause])
        start = min(starts, key=lambda chosen: self.known.cost(chosen, self.task))
        self.best = choose(self.known, self.task, start, 0, self.budget)
        self.sample.take_in(self.task.errors(self.known.covered(checked)))
        self._resample()
        return True

    def _check(self, proposal: Chosen) -> Chosen:
        """Run its new clauses on all keys, and return its places among the `known`."""
        places = [clause for clause in proposal if clause < len(self.known)]
        new = np.array(proposal, np.intp)[np.array(proposal, np.intp) >= len(self.known)]
        sources, indexes = self.pool.places[new].T
        for source in np.unique(sources).tolist():
            queries = self.pool.sources[source].take(indexes[sources == source])
            masks = self.background.covered(queries, self.effort.jobs)
            rows = key_rows(masks, self.pool.sets.sizes[new[sources == source]])
            places += self.known.add(queries, rows).tolist()
        return tuple(sorted(set(places)))

    def _resample(self) -> None:
        keys = self.sample.keys
        self.keys, self.own = keys, self.task.on(keys)
        self.pool = self.known if self.sample.has.all() else self.known.on(keys)
        self.indexed = None
        self.tried: set[tuple[Rung, Chosen]] = set()


def _turn(guess: float) -> float:
    """The seconds that a search is given."""
    return max(4 * guess, _LEAST_TURN)


@contextmanager
def _late_after(seconds: float, work: Candidates | Proof) -> Iterator[None]:
    timer = Timer(min(seconds, 1e9), setattr, [work, "is_late", True])
    timer.start()
    try:
        yield
    finally:
        timer.cancel()
