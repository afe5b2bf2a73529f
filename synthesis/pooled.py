"""Mining one source on several threads."""

from concurrent.futures import FIRST_COMPLETED, ThreadPoolExecutor, wait

from synthesis.budget import Budget
from synthesis.harvest import Harvest
from synthesis.itemsets import Itemsets
from synthesis.kernels.search import Search
from synthesis.plan import Goal, Summary, make_plan
from synthesis.transactions import Transactions

# Searches run in slices of some milliseconds. Between slices they hear of Ctrl-C, the budget and
# a higher threshold, and share their work with idle threads. The first slices are the shortest.
FIRST_EFFORT = 2**10
FULL_EFFORT = 2**21


def mine_pooled(source: Transactions, goal: Goal, threads: int, budget: Budget) -> Itemsets:
    plan = make_plan([Summary.of(source)], goal)
    harvest = Harvest(plan, budget)
    ready = [Search(plan.codes, plan.max_size, plan.order.project(source))]
    effort = FIRST_EFFORT
    with ThreadPoolExecutor(threads) as pool:
        running = {pool.submit(search.run, harvest.threshold, effort): search for search in ready}
        memory: dict[Search, int] = {}
        while running:
            done = wait(running, return_when=FIRST_COMPLETED).done.pop()
            search = running.pop(done)
            items, sizes, units, candidates = done.result()
            harvest.add(items, sizes, units)
            memory[search] = search.memory
            harvest.charge(candidates, sum(memory.values()))
            if search.finished:
                del memory[search]
                continue
            ready = [search]
            if len(running) + 1 < threads and (other := search.split()):
                ready.append(other)
            effort = min(effort + effort // 4 + 1, FULL_EFFORT)
            running |= {pool.submit(each.run, harvest.threshold, effort): each for each in ready}
    return harvest.result(threads)
