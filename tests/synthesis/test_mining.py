import csv
import hashlib
import io
import random
from concurrent.futures import ThreadPoolExecutor
from decimal import Decimal
from itertools import accumulate, pairwise

import pytest

from synthesis import (
    Budget,
    BudgetError,
    SynthesisError,
    mine,
    read_transactions,
    sites,
    write_spmf,
)

CENT = Decimal("0.01")

# Random sources are often empty.
pytestmark = pytest.mark.filterwarnings("ignore:.*still counts as a source")


def spmf_text(itemsets):
    stream = io.BytesIO()
    write_spmf(itemsets, stream)
    return stream.getvalue()


@pytest.mark.parametrize("parts", [1, 3])
def test_thresholds_and_top_k_agree_with_the_definition(database, tmp_path, slices, parts):
    for seed in range(120):
        data = database(seed)
        paths, rng = data.write(tmp_path, parts), data.random
        options = {"max_size": rng.choice([None, None, 1, 2, 3]), "jobs": rng.randint(1, 4)}
        threshold = max(rng.choice(list(data.utilities.values())), CENT)
        expected = data.best_first(threshold, options["max_size"])
        assert list(mine(paths, min_utility=threshold, **options)) == expected, seed

        k, positive = rng.randint(1, 20), data.best_first(CENT, options["max_size"])
        expected = [pair for pair in positive if pair[1] >= positive[:k][-1][1]]
        assert list(mine(paths, top_k=k, **options)) == expected, seed


def test_wide_data_agrees_with_the_definition(database, tmp_path):
    """Beyond 64 items, rows are merged by a hash and not by a bit mask."""
    data, rng = database(0), random.Random(0)
    data.rows = [
        [(item, rng.randint(-3, 9)) for item in [0, *rng.sample(range(1, 150), rng.randint(1, 4))]]
        for _ in range(900)
    ]
    data.rows += data.rows[:300]
    data.utilities = data.utilities_of(data.rows)
    for parts in (1, 2):
        assert list(mine(data.write(tmp_path, parts), min_utility=12)) == data.best_first(12)


def test_bounds_ignore_a_negative_item(file):
    assert dict(mine(file("1 2 3:2:5 5 -8"), min_utility=10)) == {(1, 2): 10}


def test_a_percentage_is_of_the_positive_utilities_after_summing_repeats(file):
    sources = [file("1 1 2:0:50 -10 -500", "a"), file("3:0:59.5\n4:0:0.5", "b")]
    assert dict(mine(sources, min_utility="40%")) == {(3,): Decimal("59.5"), (1,): 40}
    assert dict(mine(sources, min_utility="40.001%")) == {(3,): Decimal("59.5")}


def test_decimals_are_exact(file):
    data = file("1:0:0.1\n1:0:0.7\n2:0:0.79")
    assert dict(mine(data, min_utility=0.8)) == {(1,): Decimal("0.8")}
    assert len(mine(data, min_utility="0.8001")) == len(mine(data, min_utility=10**30)) == 0


def test_a_very_long_transaction(file):
    items = range(1500)
    data = file(f"{' '.join(map(str, items))}:0:{' 1' * len(items)}")
    assert dict(mine(data, min_utility=1500)) == {tuple(items): 1500}
    assert dict(mine(data, min_utility=1, closed=True)) == {tuple(items): 1500}


@pytest.mark.parametrize("parts", [1, 2])
@pytest.mark.parametrize(
    ("budget", "option"),
    [
        (Budget(itemsets=1000), "Budget.itemsets"),
        (Budget(candidates=1000), "Budget.candidates"),
        (Budget(gigabytes=0.001), "Budget.gigabytes"),
    ],
)
def test_an_explosion_ends_at_the_budget(file, parts, budget, option):
    line = f"{' '.join(map(str, range(60)))}:0:{' 1' * 60}\n"
    with pytest.raises(BudgetError, match=f"Raise min_utility.*{option}"):
        mine(read_transactions(file(line * 2)).split(parts), min_utility=1, budget=budget)
    assert not sites._cache


def test_the_budget_of_itemsets_is_exact(file):
    data = file("1 2 3:3:1 1 1")
    assert len(mine(data, min_utility=1, budget=Budget(itemsets=7))) == 7
    assert len(mine(data, top_k=1, budget=Budget(itemsets=4))) == 1
    with pytest.raises(BudgetError):
        mine(data, min_utility=1, budget=Budget(itemsets=6))


def test_workers_that_lose_their_cache_rebuild_it(database, tmp_path, slices):
    class Forgetful(ThreadPoolExecutor):
        def submit(self, *task):
            if rng.random() < 0.3:
                sites._cache.clear()
            return super().submit(*task)

    rng = random.Random(0)
    with Forgetful(1) as executor:
        for seed in range(30):
            data = database(seed)
            found = mine(data.write(tmp_path, 2), min_utility=1, executor=executor)
            assert list(found) == data.best_first(1)


def test_sums_that_overflow_only_together_are_refused(file):
    with pytest.raises(SynthesisError, match="overflow"):
        mine([file(f"1:0:{10**17}", "a"), file("1:0:0.001", "b")], min_utility=1)


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"min_utility": 1, "top_k": 1},
        *({"min_utility": bad} for bad in (0, -1, "0%", "101%", "x", "1,000", "nan", "1e999999")),
        {"top_k": 0},
        {"top_k": 1, "max_size": 0},
        {"top_k": 1, "jobs": 0},
        {"top_k": 1, "min_count": 0},
        {"top_k": 1, "min_size": 3, "max_size": 2},
        {"top_k": 1, "exclude": 1, "containing": "1"},
    ],
)
def test_bad_options_are_refused(file, options):
    with pytest.raises(SynthesisError):
        mine(file("1:1:1"), **options)


def test_a_file_cannot_count_twice(file):
    with pytest.raises(SynthesisError, match="twice"):
        mine([file("1:1:1"), file("1:1:1")], top_k=1)


def test_reference_results(shared):
    with (shared / "cases/itemsets.tsv").open() as table:
        cases = list(csv.DictReader(table, delimiter="\t"))
    assert cases
    for case in cases:
        lines = spmf_text(mine(shared / case["file"], min_utility=case["min_utility"]))
        digest = hashlib.sha256(b"".join(sorted(lines.splitlines(keepends=True)))).hexdigest()
        assert (lines.count(b"\n"), digest) == (int(case["itemsets"]), case["sha256"]), case


@pytest.mark.parametrize(
    ("name", "threshold", "shares"),
    [
        ("chess", 550_000, [1] * 4),
        ("chess", 550_000, [1] * 16),
        ("chess_negative", 130_000, [1] * 3),
        ("bms", 2_260_000, [1] * 4),
        ("retail", 20_000, [70, 20, 9, 1]),
        ("liquor", "0.1%", [1] * 3),
    ],
)
def test_sources_and_threads_change_no_byte(shared, file, name, threshold, shares):
    data = shared / f"data/utility/{name}.txt"
    lines = data.read_bytes().splitlines(keepends=True)
    cuts = [len(lines) * share // sum(shares) for share in accumulate(shares, initial=0)]
    parts = [file(b"".join(lines[first:last]), str(first)) for first, last in pairwise(cuts)]
    expected = spmf_text(mine(data, min_utility=threshold, jobs=1))
    assert expected
    assert spmf_text(mine(data, min_utility=threshold, jobs=7)) == expected
    assert spmf_text(mine(parts, min_utility=threshold)) == expected
