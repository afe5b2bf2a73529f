"""Mining one source on several threads."""

from threading import Condition

from mrdm.runtime.threads import run_threads
from synthesis.budget import Budget
from synthesis.collector import Collector
from synthesis.goal import Goal
from synthesis.itemsets import Itemsets
from synthesis.kernels.projection import Fork
from synthesis.kernels.search import Search
from synthesis.kernels.selection import Prefix
from synthesis.plan import Plan, Summary, make_plan
from synthesis.transactions import Transactions

# Searches run in slices of some milliseconds. Between slices they hear of Ctrl-C, the budget and
# a higher threshold, and share their work with idle threads. The first slices are the shortest.
FIRST_EFFORT = 2**10
FULL_EFFORT = 2**21
SLICE_ITEMSETS = 2**14


def mine_pooled(source: Transactions, goal: Goal, threads: int, budget: Budget) -> Itemsets:
    plan = make_plan([Summary.of(source)], goal)
    collector = Collector(plan, budget)
    search = Search(plan, Prefix(plan.required), plan.order.project(source), Fork())
    work = _Work(plan, search, collector)
    tasks = [work.run] * threads
    run_threads(tasks, stop=work.stop, found=lambda: 0, budget=collector.process_budget)
    return collector.result(threads)


class _Work:
    """The searches that are left, which the threads take turns to hand in and take out."""

    def __init__(self, plan: Plan, search: Search, collector: Collector) -> None:
        self._collector = collector
        self._itemsets = min(64 + plan.top_k, SLICE_ITEMSETS) if plan.top_k else SLICE_ITEMSETS
        self._waiting, self._unfinished, self._idle = [search], 1, 0
        self._turn = Condition()

    def run(self) -> None:
        while search := self._take():
            effort = FIRST_EFFORT
            while self._unfinished > 0 and not search.finished:
                self._hand_in(search, search.run(effort, self._itemsets))
                effort = min(2 * effort, FULL_EFFORT)

    def stop(self) -> None:
        with self._turn:
            self._unfinished = -(2**62)
            self._turn.notify_all()

    def _take(self) -> Search | None:
        with self._turn:
            self._idle += 1
            self._turn.wait_for(lambda: self._waiting or self._unfinished <= 0)
            self._idle -= 1
            return self._waiting.pop() if self._unfinished > 0 else None

    def _hand_in(self, search: Search, candidates: int) -> None:
        with self._turn:
            self._collector.add(search.selector, candidates)
            if search.finished:
                self._unfinished -= 1
                self._turn.notify_all()
            elif self._idle > len(self._waiting) and (other := search.split()):
                other.selector.threshold = search.selector.threshold
                self._waiting.append(other)
                self._unfinished += 1
                self._turn.notify()
