import csv
import math
import random
import shutil
from collections import defaultdict
from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest

import mrdm
from mrdm.api.features import features
from tests.views import brute

pytestmark = pytest.mark.filterwarnings("ignore::mrdm.MrdmWarning")
needs_prolog = pytest.mark.skipif(not shutil.which("swipl"), reason="SWI-Prolog is not installed")


@pytest.fixture(params=[math.inf, -1, 1], ids=["packs", "subgoals", "both"])
def strategy(request, monkeypatch):
    monkeypatch.setattr("mrdm.matching.coverage.BINDINGS_PER_FACT", request.param)


def test_counts_agree_with_brute_force(strategy):
    for seed, case, result in brute.small_results(range(80)):
        database, chosen = brute.load(case), result.select("all")[::4]
        table = features(database, chosen, counts=True, jobs=1 + seed % 3)
        expected = [
            [brute.answers(case, brute.body(query), query.types, key) for query in chosen]
            for key in table.keys
        ]
        assert table.to_frame().to_numpy().tolist() == expected, seed
        assert table.to_sparse().toarray().tolist() == expected, seed
        assert (features(database, chosen).to_frame() == table.to_frame().clip(0, 1)).all(axis=None)


@pytest.mark.parametrize("distinct", [False, True])
@pytest.mark.parametrize("scoped", [False, True])
def test_counts_around_hubs_are_products_of_adjacency_matrices(distinct, scoped, strategy):
    rng, size = random.Random(0), 40
    tables = {"e": np.zeros((size, size), int), "p": np.zeros(size, int), "q": np.zeros(size, int)}
    for one in range(size):
        tables["p"][one], tables["q"][one] = rng.random() < 0.5, rng.random() < 0.2
        tables["e"][one, [0, 1, 2, rng.randrange(size)]] = [rng.random() < 0.8 for _ in range(4)]
        tables["e"][0, one] = rng.random() < 0.7
    modes = ":- modeb(*, e(-n,-n)). :- modeb(*, p(+n)). :- modeb(*, q(+n)). "
    if scoped:
        modes += ":- modeh(1, k(+k)). :- modeb(*, has(+k,-n)). "
        tables["has"] = np.array([[rng.random() < 0.6 for _ in range(size)] for _ in range(size)])
    else:
        modes += ":- modeh(1, k(+n)). "
    tables["k"] = (np.arange(size) < 6).astype(int)
    facts = (
        f"{name}({','.join(map(str, row))}). "
        for name, table in tables.items()
        for row in np.argwhere(table)
    )
    database = mrdm.load(text=modes + "".join(facts))
    result = mrdm.mine(database, min_count=5, max_vars=4, distinct=distinct).select("all")
    chosen = result[:: 1 + len(result) // 400]
    table = features(database, chosen, counts=True)
    counts, keys = table.to_sparse().toarray(), [key for (key,) in table.keys]
    for query, column in zip(chosen, counts.T, strict=True):
        factors = [(tables[name], args) for name, args in [("k", (0,)), *brute.body(query)]]
        for pair in combinations(range(scoped, len(query.types)), 2) if distinct else ():
            factors.append((1 - np.eye(size, dtype=int), pair))
        operands = [part for array, args in factors for part in (array.astype(int), list(args))]
        expected = np.einsum(*operands, [0], optimize=("greedy", size**3))
        assert column.tolist() == expected[keys].tolist(), query
    assert (features(database, chosen).to_sparse().toarray() == (counts > 0)).all()


def test_columns_have_the_mined_counts_and_unique_ones_differ():
    for seed in range(150):
        case, result = brute.mined(seed)
        every = features(brute.load(case), result, keep="all").to_sparse().toarray()
        assert every.sum(axis=0).tolist() == [query.count for query in result], seed
        unique = features(brute.load(case), result).to_sparse().toarray()
        assert sorted(map(tuple, unique.T)) == sorted(set(map(tuple, every.T))), seed


@needs_prolog
def test_columns_agree_with_prolog_on_held_out_keys():
    for seed in range(40):
        case = brute.overlapping_case(seed)
        keys = list(case.keys.items())
        train, test = (brute.load(replace(case, keys=dict(keys[n::2]))) for n in (0, 1))
        chosen = mrdm.mine(train, min_count=1, **case.options).select("all", sort="size")[:120:6]
        table = features(test, chosen)
        for query, column in zip(chosen, table.to_sparse().toarray().T, strict=True):
            covered = {table.keys[row] for row in np.flatnonzero(column)}
            assert covered == set(test.covered(query, distinct=case.distinct)), (seed, query)


@pytest.mark.parametrize("counts", [False, True])
def test_files_hold_the_table(tmp_path, counts):
    database = mrdm.load(mrdm.example("mutagenesis"))
    table = features(database, mrdm.mine(database, max_vars=4), counts=counts)
    expected = table.to_sparse().toarray()
    table.save(tmp_path / "f.csv")
    titles, *rows = csv.reader((tmp_path / "f.csv").read_text().splitlines())
    assert titles == ["drug", *table.names, "class"]
    assert [((row[0],), row[-1]) for row in rows] == [*zip(table.keys, table.classes, strict=True)]
    assert [list(map(int, row[1:-1])) for row in rows] == expected.tolist()

    table.save(tmp_path / "f.arff")
    data = (tmp_path / "f.arff").read_text().split("@data\n")[1].splitlines()
    assert data[::2] == [f"% {key}" for (key,) in table.keys]
    for line, row, label in zip(data[1::2], expected, table.classes, strict=True):
        cells = [f"{column} {row[column]:.0f}" for column in np.flatnonzero(row)]
        assert line == "{" + ",".join([*cells, f"{len(row)} '{label}'"]) + "}"


def test_training_and_test_files_have_one_header(tmp_path):
    modes = ":- modeh(1, k(+k, #class)). :- modeb(*, p(+k, #c))."
    train = mrdm.load(text=modes + r"k(a,x). k(b,y). p(a,'it\'s\n50%'). p(b,w).")
    test = mrdm.load(text=modes + "k(c,y). k(d,z). p(c,w). p(d,new).")
    result = mrdm.mine(train)
    for name, database in ("train", train), ("test", test):
        features(database, result).save(tmp_path / f"{name}.arff")
    (head, _), (same, rows) = (
        (tmp_path / f"{name}.arff").read_text().split("@data\n") for name in ("train", "test")
    )
    assert head == same
    assert r"@attribute 'k(A), p(A,\'it\\\'s\\n50\%\')' {0,1}" in head.splitlines()
    assert rows.splitlines()[2:] == ["% d", "{0 1,3 ?}"]


def test_no_cell_is_a_formula_and_keys_stay_apart(tmp_path):
    keys = ["'=1+1'", "'Ann Lee'", "1", "'1'", "-1", "=(a,b)", r"'a\nb'", "'x,\"y'"]
    facts = "".join(f"k({key},'@c'). p({key}). " for key in keys)
    database = mrdm.load(text=":- modeh(1, k(+k, #class)). :- modeb(*, p(+k)). " + facts)
    features(database, mrdm.mine(database)).save(tmp_path / "f.csv")
    _, *rows = csv.reader((tmp_path / "f.csv").read_text().splitlines())
    assert sorted(rows) == sorted(
        [key, "1", "'@c'"]
        for key in ["'=1+1'", "Ann Lee", "1", "'1'", "-1", "(=(a,b))", r"'a\nb'", 'x,"y']
    )


@pytest.mark.parametrize("distinct", [False, True])
def test_answers_that_multiply_are_counted_without_listing_them(distinct):
    modes = """:- modeh(1, log(+log)). :- modeb(*, of(+log, -host)).
        :- modeb(*, has(+host, -event)).
        :- modeb(*, before(+event, +event)). log(l). of(l, h)."""

    def events(size):
        pairs = list(combinations(range(size), 2))
        return mrdm.load(
            text=modes, facts={"has": [("h", n) for n in range(size)], "before": pairs}
        )

    result = mrdm.mine(events(4), max_vars=5, distinct=distinct).select("all")
    table = features(events(300), result, counts=True).to_sparse().toarray()[0]
    counts = defaultdict(set)
    for query, count in zip(result, table, strict=True):
        names = [name for name, _ in brute.body(query)]
        if names.count("of") == 1 and names.count("has") == 3:
            counts[names.count("before")].add(count)
    if distinct:
        assert counts[0] == {300 * 299 * 298}
        assert counts[2] == {2 * math.comb(300, 3)}
    else:
        assert counts[0] == {300**3}
        assert counts[2] == {sum(n * n for n in range(300))}
    assert counts[3] == {math.comb(300, 3)}


def test_too_many_answers_are_refused():
    modes = ":- modeh(1, k(+k)). :- modeb(*, p(+k, -t))."
    result = mrdm.mine(mrdm.load(text=modes + "k(a). p(a,b)."), max_vars=7)
    large = mrdm.load(text=modes, facts={"k": ["a"], "p": [("a", n) for n in range(1000)]})
    assert features(large, result.select("all")[:6], counts=True).to_sparse().max() == 1000**5
    with pytest.raises(mrdm.LimitError, match="too many"):
        features(large, result, keep="all", counts=True)
