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


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize(
    ("keys", "different", "items", "density"),
    [
        (300, 300, 9, 0.7),  # equal rows, in several blocks
        (100, 9, 64, 0.6),  # one full word
        (100, 9, 200, 0.5),  # done items in further words
        (30, 8, 1500, 0.5),  # too many of those for words
        (500, 500, 400, 0.012),  # small blocks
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


def test_small_blocks_of_keys_with_several_rows():
    rng = random.Random(0)
    owners = [key for key in range(150) for _ in range(70 if key == 9 else rng.randrange(1, 6))]
    rows = [frozenset(rng.sample(range(400), 4)) for _ in owners]
    text = ":- modeh(1, k(+k)). :- modeb(*, part(+k, -p)). :- modeb(*, has(+p, #item))."
    has = [(part, item) for part, row in enumerate(rows) for item in row]
    facts = {"k": range(150), "part": [pair[::-1] for pair in enumerate(owners)], "has": has}
    result = mrdm.mine(mrdm.load(text=text, facts=facts), min_count=1, max_vars=2)
    found = {
        frozenset(int(text[6:-1]) for text in query.literals[2:]): query.count for query in result
    }
    assert found == {items: len(keys) for items, keys in closed_itemsets(rows, owners, 1).items()}
