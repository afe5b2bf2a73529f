"""The search against a brute-force reading of the definition."""

import random
from dataclasses import replace

import networkx
import pytest

import mrdm
from tests.definition import (
    Case,
    branch_case,
    closed_queries,
    cycle_case,
    hub_case,
    molecule_case,
    observed,
    random_case,
    tallies,
    town_case,
)
from tests.search.strategies import each_strategy

pytestmark = pytest.mark.filterwarnings("ignore::mrdm.MrdmWarning")


def check(case, min_count=1, jobs=2):
    database, expected = mrdm.load(text=case.text), tallies(case, closed_queries(case, min_count))
    for strategy in each_strategy():
        result = mrdm.mine(database, min_count=min_count, jobs=jobs, **case.options)
        assert observed(result) == expected, strategy
    return result


@pytest.mark.parametrize("seed", range(400))
def test_random_databases(seed):
    check(random_case(seed), min_count=1 + seed % 2, jobs=1 + seed % 3)


@pytest.mark.parametrize("seed", range(400, 460))
def test_dropping_rare_constants_first(seed, monkeypatch):
    monkeypatch.setattr("mrdm.queries.encoding._FEW_LABELS", -1)
    check(random_case(seed), min_count=2)


@pytest.mark.parametrize("seed", range(40))
def test_hubs(seed):
    check(hub_case(seed))


@pytest.mark.parametrize("seed", range(12))
@pytest.mark.parametrize("shape", [town_case, branch_case, cycle_case])
def test_answers_that_multiply(shape, seed):
    check(shape(seed), min_count=1 + seed % 3 // 2)


@pytest.mark.parametrize("seed", range(60))
def test_leaves(seed):
    check(molecule_case(seed), min_count=1 + seed % 2)


@pytest.mark.parametrize("distinct", [False, True])
@pytest.mark.parametrize("connected", [False, True])
def test_a_hub_with_two_of_its_leaves(distinct, connected):
    case = hub_case(0)
    modes = [("at", ["+k", "-h"]), ("has", ["+h", "-s"]), ("near", ["+s", "+s"]), ("red", ["+s"])]
    check(replace(case, modes=modes, max_vars=4, distinct=distinct, connected=connected))


def test_a_connected_query_without_a_connected_parent():
    modes = [("p", ["+k", "-t"]), ("r", ["+t", "+t"])]
    facts = {"p": {("k1", "x"), ("k1", "y")}, "r": {("x", "y"), ("x", "z")}}
    result = check(Case(("k",), {("k1",): None}, modes, facts, 3, distinct=True, connected=True))
    assert [len(query.literals) for query in result] == [1, 2, 4]


def test_pieces_that_meet_only_at_the_ends_of_two_paths():
    modes = [("p", ["+k", "-t"]), ("s", ["+t", "-t"]), ("r", ["+t", "+t"])]
    facts = {
        "p": {("k1", "w"), ("k1", "x"), ("k2", "w")},
        "s": {("w", "y"), ("x", "z"), ("v", "z")},
        "r": {("y", "z"), ("y", "v")},
    }
    keys = {("k1",): None, ("k2",): None}
    result = check(Case(("k",), keys, modes, facts, 5, distinct=True, connected=True))
    assert [query.count for query in result if len(query.types) == 5] == [1]


@pytest.mark.parametrize("others", [[], [("o0", "o1")]])
def test_a_key_whose_variables_have_one_object(others):
    keys = dict.fromkeys([("o0", "o0"), *others])
    facts = {"r": {("o0", "x")}, "s": {("x", "y")}}
    modes = [("r", ["+s", "-t"]), ("s", ["+t", "-t"])]
    check(Case(("s", "s"), keys, modes, facts, 4, distinct=True, connected=True))


def test_a_literal_with_seven_variables():
    rows = {("k1", *"uvwxyz"), ("k2", *"uvwxzy"), ("k2", *"uvwxyz")}
    text = ":- modeh(1, k(+k)). :- modeb(*, p(+k, -t, -t, -t, -t, -t, -t)). k(k1). k(k2)."
    result = mrdm.mine(mrdm.load(text=text, facts={"p": rows}), max_vars=7, distinct=True)
    assert [(str(query), query.count) for query in result] == [
        ("k(A)", 2),
        ("k(A), p(A,B,C,D,E,F,G)", 2),
        ("k(A), p(A,B,C,D,E,F,G), p(A,B,C,D,E,G,F)", 1),
    ]


def test_a_ring_of_sixty_three_variables():
    edges = [("g", n, (n + step) % 63) for n in range(63) for step in (1, -1)]
    text = ":- modeh(1, graph(+g)). :- modeb(*, edge(+g, -v, -v)). graph(g)."
    database = mrdm.load(text=text, facts={"edge": edges})
    result = mrdm.mine(database, max_vars=64, distinct=True, connected=True)
    paths = [1 + 2 * (vertices - 1) for vertices in range(2, 63)]
    assert [len(query.literals) for query in result] == [1, *paths, 1 + 2 * 63]


@pytest.mark.parametrize("seed", range(4))
def test_graphs_whose_vertices_all_look_alike(seed):
    """No colouring tells apart the vertices of a regular graph, or two graphs of one degree."""
    graphs = [networkx.random_regular_graph(3, 8, seed=6 * seed + number) for number in range(6)]
    graphs = list(filter(networkx.is_connected, graphs))
    edges = []
    for key, graph in enumerate(graphs):
        names = random.Random(key).sample(range(8), 8)
        edges += [(key, names[one], names[two]) for one, two in graph.to_directed().edges]
    text = ":- modeh(1, graph(+g)). :- modeb(*, edge(+g, -v, -v))."
    database = mrdm.load(text=text, facts={"graph": range(len(graphs)), "edge": edges})
    result = mrdm.mine(database, min_count=1, max_vars=9, distinct=True, connected=True)
    counts = [query.count for query in result if len(query.literals) == 1 + 24]
    alike = [sum(networkx.is_isomorphic(one, two) for two in graphs) for one in graphs]
    assert sorted(count for count in counts for _ in range(count)) == sorted(alike)


def test_a_query_of_a_thousand_literals():
    tags = [(key, tag) for key in (1, 2) for tag in range(999 + key)]
    text = ":- modeh(1, k(+k)). :- modeb(*, tag(+k, #tag)). k(1). k(2)."
    result = mrdm.mine(mrdm.load(text=text, facts={"tag": tags}), min_count=1)
    assert [(len(query.literals), query.count) for query in result] == [(1001, 2), (1002, 1)]


def test_many_equal_pieces():
    text = ":- modeh(1, k(+k)). :- modeb(*, has(+k, -t)). k(a). k(b)."
    facts = {"has": [("a", n) for n in range(31)] + [("b", n) for n in range(20)]}
    result = mrdm.mine(mrdm.load(text=text, facts=facts), max_vars=40, distinct=True)
    assert [query.count for query in result] == [2] * 21 + [1] * 11


def test_facts_that_a_projection_repeats():
    modes = [("p", ["+k", "-t"]), ("q", ["+k", "-t"]), ("e", ["+t", "+t", "_"])]
    facts = {
        "p": {("k1", "x"), ("k2", "y")},
        "q": {("k1", "y"), ("k2", "x")},
        "e": {*(("x", "y", f"n{n}") for n in range(5)), ("y", "x", "n0"), ("y", "x", "n1")},
    }
    keys = {("k1",): None, ("k2",): None}
    check(Case(("k",), keys, modes, facts, 3, distinct=True, connected=False))
