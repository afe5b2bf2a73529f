"""Merged equals directly mined."""

import random
from dataclasses import replace

import pytest

import mrdm
from benchmarks.cases import reference
from tests.definition import closed_queries, observed, random_case, tallies

pytestmark = pytest.mark.filterwarnings("ignore::mrdm.MrdmWarning")


def merged_exactly(sites, results, **threshold):
    try:
        return mrdm.merge(results, **threshold)
    except mrdm.NeedsAnswers:
        request = mrdm.request(results)
        return mrdm.merge([mrdm.answer(site, request) for site in sites], **threshold)


def site(facts, modes=":- modeb(*, p(+k, #c))."):
    return mrdm.load(text=f":- modeh(1, k(+k)). {modes} {facts}")


def lines(result):
    return {str(query): query.count for query in result}


@pytest.mark.parametrize("seed", range(160))
def test_partitions_give_the_same_file(seed, tmp_path):
    case = random_case(seed)
    database, options = mrdm.load(text=case.text), {"min_count": 1 + seed % 3, **case.options}
    mrdm.mine(database, **options).save(tmp_path / "whole")
    mrdm.mine(database, partitions=1 + seed // 3 % 16, **options).save(tmp_path / "merged")
    assert (tmp_path / "merged").read_bytes() == (tmp_path / "whole").read_bytes()


@pytest.mark.parametrize("seed", range(200, 280))
def test_parts_merge_in_any_order_to_the_definition(seed):
    case, rng = random_case(seed), random.Random(seed)
    parts = mrdm.split(mrdm.load(text=case.text), rng.randint(1, 16), max_vars=case.max_vars)
    results = [mrdm.mine(part, min_count=1, **case.options) for part in parts]
    while len(results) > 1:
        rng.shuffle(results)
        some = rng.randint(2, len(results))
        results[:some] = [mrdm.merge(results[:some])]
    assert observed(results[0]) == tallies(case, closed_queries(case))


@pytest.mark.parametrize("seed", range(300, 380))
def test_two_rounds_are_exact_at_any_local_thresholds(seed):
    case, rng = random_case(seed), random.Random(seed)
    parts = list(mrdm.split(mrdm.load(text=case.text), 2, max_vars=case.max_vars))
    results = [mrdm.mine(part, min_count=rng.randint(1, 2), **case.options) for part in parts]
    lowest = sum(result.min_count - 1 for result in results) + 1
    assert observed(merged_exactly(parts, results)) == tallies(case, closed_queries(case, lowest))


@pytest.mark.parametrize("min_count", [1, 90])
def test_more_parts_than_one_task_merges(min_count):
    database = mrdm.load(mrdm.example("mutagenesis"))
    merged = mrdm.mine(database, min_count=min_count, partitions=40)
    assert list(merged) == list(mrdm.mine(database, min_count=min_count))


def test_trap_1_the_diff_sets_themselves_belong_to_the_merge():
    results = [mrdm.mine(site(facts)) for facts in ("k(1). p(1, a).", "k(2). p(2, b).")]
    assert lines(mrdm.merge(results)) == {"k(A)": 2, "k(A), p(A,a)": 1, "k(A), p(A,b)": 1}


def test_trap_2_intersections_are_taken_under_every_renaming():
    modes = ":- modeb(*, has(+k, -t)). :- modeb(*, p(+t, #c))."
    first = site("k(1). has(1, x). has(1, y). p(x, a). p(x, b). p(y, c). p(y, d).", modes)
    second = site("k(2). has(2, x). has(2, y). p(x, a). p(x, c). p(y, b). p(y, d).", modes)
    merged = mrdm.merge(mrdm.mine(one, max_vars=3, distinct=True) for one in (first, second))
    in_both = [query for query in merged if len(query.literals) == 5 and query.count == 2]
    constants = {"".join(sorted(t[-2] for t in q.literals if t[0] == "p")) for q in in_both}
    assert constants == {"ad", "bc"}  # each from one of the two ways to align x and y


def test_trap_3_results_above_count_1_need_a_second_round():
    sites = [site("k(1). k(2). p(1, a). p(2, a)."), site("k(3). k(4). p(3, a).")]
    results = [mrdm.mine(one, min_count=2) for one in sites]
    with pytest.raises(mrdm.NeedsAnswers):
        mrdm.merge(results)
    assert lines(merged_exactly(sites, results)) == {"k(A)": 4, "k(A), p(A,a)": 3}


def test_the_pairs_that_are_saved():
    modes = ":- modeb(*, has(+k, -t)). :- modeb(*, p(+t, #c))."
    sites = [site("k(1). has(1, x). p(x, a).", modes), site("k(2). has(2, x). p(x, b).", modes)]
    merged = mrdm.merge(mrdm.mine(one, max_vars=2) for one in sites)
    assert merged.merge_stats.pairs == (4, 2, 1)


def test_sites_with_different_classes():
    text = ":- modeh(1, k(+k, #class)). :- modeb(*, p(+k)). p(1). p(2)."
    results = [mrdm.mine(mrdm.load(text=text + keys)) for keys in (" k(1, pos).", " k(2, neg).")]
    assert [query.classes for query in mrdm.merge(results)] == [{"neg": 1, "pos": 1}]


def test_objects_that_share_only_a_name_are_not_copied():
    modes = ":- modeb(*, has(+k, -t)). :- modeb(*, p(+k, +t, #c))."
    facts = "k(1). k(2). has(1, x). has(2, x). p(1, x, a). p(2, x, b)."
    assert mrdm.split(site(facts, modes), 2).copies == 0
    assert mrdm.split(mrdm.load(mrdm.example("family")), 4).copies == 2


def test_a_part_refuses_only_the_variables_that_it_cannot_serve():
    chain = site("k(1). k(2). next(1, 2). next(2, 3). next(3, 4).", ":- modeb(*, next(+k, -k)).")
    with pytest.raises(mrdm.MrdmError, match="cut for 2 variables"):
        mrdm.mine(mrdm.split(chain, 2, max_vars=2)[0], max_vars=3)
    assert len(mrdm.mine(mrdm.split(chain, 2, max_vars=4)[0], max_vars=5, distinct=True)) > 1


def test_a_key_that_is_also_a_body_literal():
    case = replace(random_case(0), key_types=("s",), keys={("x",): None, ("y",): None})
    facts = {"p": {("x", "y"), ("y", "z")}, "key": set(case.keys)}
    case = replace(case, modes=[("p", ["+s", "-s"]), ("key", ["+s"])], facts=facts, max_vars=3)
    database = mrdm.load(text=case.text)
    results = [mrdm.mine(part, min_count=1, **case.options) for part in mrdm.split(database, 2)]
    assert [result.keys for result in results] == [1, 1]
    assert list(mrdm.merge(results)) == list(mrdm.mine(database, min_count=1, **case.options))


@pytest.mark.parametrize("partitions", [2, 7, 16])
@pytest.mark.parametrize(
    "name",
    ["atoms-5", "atoms-5-frequent", "graphs-6", "bongard-5", "students-4", "pairs-4-distinct"],
)
def test_case(cli, shared, tmp_path, name, partitions):
    case = reference(shared, name)
    whole, merged = tmp_path / "whole.jsonl", tmp_path / "merged.jsonl"
    assert cli("mine", *case.arguments, "--partitions", partitions, "-o", merged).exit_code == 0
    assert case.found_in(merged) == case.figures
    cli("mine", *case.arguments, "-o", whole)
    assert merged.read_bytes() == whole.read_bytes()


def test_parts_of_tables_keep_the_language_of_the_whole():
    database = mrdm.load(mrdm.example("tables"), key="loan", class_column="status")
    whole = mrdm.mine(database, min_count=1, max_vars=2)
    parts = mrdm.split(database, 2, max_vars=2)
    merged = mrdm.merge(mrdm.mine(part, min_count=1, max_vars=2) for part in parts)
    assert whole.language.bias.definitions
    assert merged.language == whole.language
    assert list(merged) == list(whole)
