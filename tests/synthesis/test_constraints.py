import random
from itertools import combinations

import pytest

from synthesis import Budget, SynthesisError, SynthesisWarning, mine, read_transactions

pytestmark = pytest.mark.filterwarnings("ignore:.*(still counts as a source|no transaction holds)")


def by_definition(rows, *, min_count, min_size, max_size, closed, exclude, containing):
    """(items, utility, count) of all itemsets of positive utility, best first."""
    holders = {}
    for row in rows:
        cells = {
            item: sum(u for i, u in row if i == item) for item, _ in row if item not in exclude
        }
        for size in range(min_size, min(max_size or len(cells), len(cells)) + 1):
            for items in combinations(sorted(cells), size):
                holders.setdefault(items, []).append(cells)
    found = [
        (items, sum(cells[item] for cells in held for item in items), len(held))
        for items, held in holders.items()
        if len(held) >= min_count
        and set(containing) <= set(items)
        and not (closed and set.intersection(*map(set, held)) != set(items))
    ]
    return sorted((one for one in found if one[1] > 0), key=lambda f: (-f[1], len(f[0]), f[0]))


def triples(itemsets):
    return [(*pair, count) for pair, count in zip(itemsets, itemsets.counts.tolist(), strict=True)]


def check(data, paths, seed, **fixed):
    rng = data.random
    items = sorted({item for row in data.rows for item, _ in row} | {77, 78, 79})
    chosen = rng.sample(items, 4)
    min_size = rng.choice([1, 1, 2, 3, 4])
    options = {
        "min_count": rng.choice([1, 1, 2, 3]),
        "min_size": min_size,
        "max_size": rng.choice([None, None, min_size + 1, min_size + 3]),
        "closed": rng.random() < 0.5,
        "exclude": chosen[: rng.choice([0, 0, 1, 2])],
        "containing": chosen[2 : rng.choice([2, 2, 2, 3, 4])],
    } | fixed
    everything = by_definition(data.rows, **options)
    k = rng.randint(1, len(everything) + 1)
    least = everything[:k][-1][1] if everything else 1
    expected = [one for one in everything if one[1] >= least]
    jobs = rng.randint(1, 3)
    assert triples(mine(paths, min_utility=least, jobs=jobs, **options)) == expected, seed
    assert triples(mine(paths, top_k=k, jobs=jobs, **options)) == expected, seed


@pytest.mark.parametrize("parts", [1, 3])
def test_any_mix_of_constraints_agrees_with_the_definition(database, tmp_path, slices, parts):
    for seed in range(250):
        data = database(seed)
        check(data, data.write(tmp_path, parts), seed)


@pytest.mark.parametrize("parts", [1, 2])
@pytest.mark.parametrize(("items", "length", "rows"), [(13, 10, 8), (90, 4, 300)])
def test_with_more_items_than_a_table_or_a_word_holds(
    database, tmp_path, parts, items, length, rows
):
    for seed in range(12):
        data, rng = database(seed), random.Random(seed)
        data.rows = [
            [(item, rng.randint(-3, 9)) for item in {0, *rng.sample(range(items), length)}]
            for _ in range(rows)
        ]
        data.rows += data.rows[: rows // 4]
        check(data, data.write(tmp_path, parts), seed)


@pytest.mark.parametrize("parts", [1, 2])
def test_rows_so_long_that_their_items_are_reordered(database, tmp_path, parts):
    for seed in range(4 * parts, 4 * parts + 4):
        data, rng = database(seed), random.Random(seed)
        data.rows = [
            [(item, rng.randint(-2, 9)) for item in rng.sample(range(39), 38)] for _ in range(5)
        ]
        check(data, data.write(tmp_path, parts), seed, min_size=36, max_size=None, exclude=())


@pytest.mark.parametrize("parts", [1, 2])
@pytest.mark.parametrize("min_size", [1, 45])
def test_long_rows_that_share_most_items(file, parts, min_size):
    """Each of six rows lacks two items of its own, and all share 48."""
    rows = [[item for item in range(60) if item // 2 != row] for row in range(6)]
    text = "".join(f"{' '.join(map(str, row))}:0:{' 1' * len(row)}\n" for row in rows)
    sources, shared = read_transactions(file(text)).split(parts), tuple(range(12, 60))
    nearly = [(items, 282, 6) for items in combinations(shared, 47)]
    found = mine(sources, top_k=2, min_size=min_size, budget=Budget(candidates=200_000))
    assert triples(found) == [(shared, 288, 6), *nearly]


@pytest.mark.parametrize("parts", [1, 2])
@pytest.mark.parametrize(
    ("options", "itemsets"),
    [
        ({"closed": True}, 1),
        ({"min_count": 3}, 0),
        ({"min_size": 59}, 61),
        ({"exclude": range(3, 60)}, 7),
        ({"containing": range(3, 60)}, 8),
    ],
)
def test_each_constraint_prunes_the_search(file, parts, options, itemsets):
    line = f"{' '.join(map(str, range(60)))}:0:{' 1' * 60}\n"
    sources = read_transactions(file(line * 2)).split(parts)
    assert len(mine(sources, min_utility=1, budget=Budget(candidates=5000), **options)) == itemsets


def test_a_percentage_leaves_out_the_excluded_items(file):
    assert dict(mine(file("1 2:0:90 6\n3:0:4"), min_utility="50%", exclude=1)) == {(2,): 6}


def test_items_by_name(file):
    data = file("@ITEM=1=POSTAGE\n@ITEM=2=mug\n@ITEM=3=mug\n1 2 3 4:0:9 1 2 4")
    assert list(dict(mine(data, top_k=1, exclude="mug"))) == [(1, 4)]
    assert len(mine(data, min_utility=1, containing=["POSTAGE", "tea"], names={4: "tea"})) == 4
    with pytest.raises(SynthesisError, match="2, 3 are all called 'mug'"):
        mine(data, top_k=1, containing="mug")
    with pytest.warns(SynthesisWarning, match="holds 'postage'; did you mean 'POSTAGE'"):
        mine(data, top_k=1, exclude="postage")


@pytest.mark.parametrize(
    ("name", "threshold", "itemsets", "total"),
    [("chess", 450_000, 36_684, 17_950_249_515), ("mushroom", 100_000, 5_337, 839_290_746)],
)
@pytest.mark.parametrize("parts", [1, 3])
def test_closed_reference_results(shared, name, threshold, itemsets, total, parts):
    sources = read_transactions(shared / f"data/utility/{name}.txt").split(parts)
    found = mine(sources, min_utility=threshold, closed=True)
    assert (len(found), found.units.sum()) == (itemsets, total)
