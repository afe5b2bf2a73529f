"""The root's items against the intersections of their rows, with and without weights."""

import random
from collections import Counter

import pytest

import mrdm
from mrdm.search.objective import Counting

pytestmark = pytest.mark.filterwarnings("ignore::mrdm.MrdmWarning")
MODES = ":- modeh(1, k(+k, #class)). :- modeb(*, has(+k, #item))."


class ByKeys(Counting):
    """Any other objective is given each query's keys, so no rows are merged for it."""


def closed_itemsets(rows, classes, min_count):
    closed = set()
    for row in set(rows):
        closed |= {row} | {row & other for other in closed}
    found = {}
    for items in closed:
        own = Counter(label for row, label in zip(rows, classes, strict=True) if items <= row)
        if own.total() >= min_count:
            found[items] = own
    return found


def mined(rows, classes, min_count, jobs):
    has = [(key, item) for key, row in enumerate(rows) for item in row]
    database = mrdm.load(text=MODES, facts={"k": list(enumerate(classes)), "has": has})
    return mrdm.mine(database, min_count=min_count, jobs=jobs)


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize(
    ("keys", "different", "items", "density"),
    [
        (300, 300, 9, 0.7),  # equal rows, in several blocks
        (100, 11, 64, 0.6),  # one full word
        (100, 11, 200, 0.5),  # done items in further words
        (30, 11, 1500, 0.5),  # too many of those for words
        (300, 300, 400, 0.015),  # few rows of a block
    ],
)
def test_closed_itemsets(keys, different, items, density, seed, monkeypatch):
    rng = random.Random(seed)
    pool = [frozenset(n for n in range(items) if rng.random() < density) for _ in range(different)]
    rows = pool + rng.choices(pool, k=keys - different)
    classes = rng.choices("abc", k=keys)
    min_count, jobs = 1 + seed * seed * (density > 0.1), 1 + seed % 3
    result = mined(rows, classes, min_count, jobs)
    found = {
        frozenset(int(text[6:-1]) for text in query.literals[1:]): Counter(query.classes)
        for query in result
    }
    assert len(found) == len(result)
    assert found == closed_itemsets(rows, classes, min_count)
    monkeypatch.setattr("mrdm.search.run.Counting", ByKeys)
    by_keys = mined(rows, classes, min_count, jobs)
    assert list(map(str, by_keys)) == list(map(str, result))
    assert (by_keys.queries.tallies == result.queries.tallies).all()
