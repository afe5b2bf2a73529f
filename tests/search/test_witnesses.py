"""Witnesses against rows, on databases too large for brute force, or for rows."""

import random

import pytest

import mrdm
from tests.search.strategies import each_strategy

pytestmark = pytest.mark.filterwarnings("ignore::mrdm.MrdmWarning")


def database(key, modes, facts):
    text = f":- modeh(1, {key}). " + " ".join(f":- modeb(*, {mode})." for mode in modes)
    return mrdm.load(text=text, facts=facts)


def market(seed, by_pairs=False):
    """Sets of objects span several words, some with gaps, and many keys share a witness."""
    rng = random.Random(seed)
    people, goods = range(rng.choice([70, 150])), range(1000, rng.choice([1100, 1400]))
    modes = ["at(+p, -s)", "sells(+s, -g)", "bought(+p, -g)", "old(+p)", "rare(+g)"]
    modes += rng.sample(["at(-p, +s)", "knows(+p, -p)", "rates(+p, +s, -g)", "like(+g, +g)"], 2)
    facts = {
        "person": people,
        "at": [(one, rng.randrange(3)) for one in [*people, *people[:9]]],
        "sells": [(rng.randrange(3), one) for one in rng.sample(goods, 60)],
        "bought": [(rng.choice(people), rng.choice(goods[:40])) for _ in range(150)],
        "knows": [(rng.choice(people), rng.choice(people[:5])) for _ in range(60)],
        "rates": [(rng.choice(people), rng.randrange(3), rng.choice(goods[:3])) for _ in range(90)],
        "like": [(rng.choice(goods), rng.choice(goods)) for _ in goods],
        "old": rng.sample(people, 30),
        "rare": rng.sample(goods, 8),
    }
    used = {name: rows for name, rows in facts.items() if name in f"person {modes}"}
    if by_pairs:
        used["person"] = [(one, rng.choice(goods[:40])) for one in [*people, *people]]
    return database("person(+p, +g)" if by_pairs else "person(+p)", modes, used)


def counts(result):
    return [(str(query), query.count) for query in result]


@pytest.mark.parametrize("seed", range(18))
def test_the_strategies_agree(seed):
    data = market(seed, by_pairs=seed >= 12)
    options = {"distinct": seed % 2 == 0, "connected": seed % 4 < 2, "min_count": 1 + seed % 3 * 3}
    first, *others = (counts(mrdm.mine(data, **options)) for _ in each_strategy())
    assert len(first) > 20
    assert others == [first, first]


@pytest.mark.parametrize("seed", range(3))
def test_a_merge_under_each_strategy(seed):
    data = market(seed)
    whole = counts(mrdm.mine(data, min_count=20, max_vars=3))
    for strategy in each_strategy():
        merged = mrdm.mine(data, min_count=20, max_vars=3, partitions=2, jobs=1)
        assert counts(merged) == whole, strategy


def test_stars_with_more_answers_than_memory():
    """Each leaf has a neighbour of its own, which no mode leads to, so that none has a twin."""
    leaves = [(hub, 1000 * hub + n) for hub, size in enumerate([12, 30, 500]) for n in range(size)]
    facts = {
        "k": range(3),
        "at": [(key, key) for key in range(3)],
        "has": leaves,
        "near": [(leaf, leaf) for _, leaf in leaves],
    }
    data = database("k(+k)", ["at(+k, -h)", "has(+h, -t)", "near(+t, +u)"], facts)
    result = mrdm.mine(data, min_count=1, max_vars=16, distinct=True, connected=True)
    assert sorted((len(query.types), query.count) for query in result) == [
        (variables, 3 if variables <= 2 + 12 else 2) for variables in range(1, 17)
    ]


def test_a_literal_of_twenty_types_that_cannot_share_variables():
    slots = ", ".join(f"-t{number}" for number in range(19))
    facts = {"k": [0], "at": [(0, 0)], "wide": [tuple(range(20))]}
    data = database("k(+k)", ["at(+k, -h)", f"wide(+h, {slots})"], facts)
    for strategy in each_strategy():
        result = mrdm.mine(data, max_vars=21, distinct=True, connected=True)
        assert [len(query.types) for query in result] == [1, 2, 21], strategy
