import random

import numpy as np
import pytest

import mrdm
from mrdm.views.covers import cover_edges
from mrdm.views.selection import maximal, reduced
from tests.views import brute

pytestmark = pytest.mark.filterwarnings("ignore::mrdm.MrdmWarning")


def family(max_vars, **options):
    return mrdm.mine(mrdm.load(mrdm.example("family")), min_count=1, max_vars=max_vars, **options)


def test_family_is_the_papers_figure():
    result = family(2)
    lattice = result.lattice()
    assert (len(lattice), lattice.number_of_edges()) == (6, 7)
    assert [node for node in lattice if not lattice.in_degree(node)] == [0]
    assert lattice.nodes[0]["query"] == "customer(A)"
    assert all(result[one].count >= result[two].count for one, two in lattice.edges)


def test_a_second_child_says_more_only_if_it_must_differ():
    assert (len(family(3)), len(family(3).select("reduced"))) == (9, 6)
    assert len(family(3, distinct=True).select("reduced")) == 9


def test_edges_reduced_and_maximal_agree_with_brute_force():
    for seed, case, result in brute.small_results(range(200)):
        queries, nodes = result.queries, range(len(result))
        inside = brute.strictly_inside(result, len(case.key_types))
        assert sorted(result.lattice().edges) == sorted(brute.covers(inside, nodes)), seed
        assert len(cover_edges(queries)) == len(brute.covers(inside, nodes)), seed
        kept = brute.reduced(result, case)
        assert set(np.flatnonzero(reduced(queries))) == kept, seed
        tops = {one for one in kept if not any((one, two) in inside for two in kept)}
        assert set(np.flatnonzero(maximal(queries))) == tops, seed

        some = np.array(random.Random(seed).sample(nodes, len(nodes) * 2 // 3), np.intp)
        assert set(some[reduced(queries, some)]) == kept & set(some), seed
        edges = some[cover_edges(queries.take(some))]
        assert set(map(tuple, edges.tolist())) == brute.covers(inside, some.tolist()), seed


@pytest.mark.parametrize("other", ["_", "#years"])
def test_a_variable_folds_onto_a_blank_or_a_constant(other):
    modes = f":- modeh(1, k(+k)). :- modeb(*, age(+k, -years)). :- modeb(*, age(+k, {other}))."
    database = mrdm.load(text=modes + "k(a). age(a, 3).")
    result = mrdm.mine(database, max_vars=2)
    assert [len(query.types) for query in result] == [1, 2]
    assert [len(query.types) for query in result.select("reduced")] == [1]


def test_many_variables_that_are_alike_are_not_tried_in_every_order():
    modes = ":- modeh(1, k(+k)). :- modeb(*, p(+k, -t)). :- modeb(*, q(+t))."
    facts = {"k": ["a", "b"], "p": [(key, f"{key}{n}") for key in "ab" for n in range(7)]}
    database = mrdm.load(text=modes, facts=facts | {"q": ["a0"]})
    result = mrdm.mine(database, max_vars=8, distinct=True)
    assert (len(result), result.lattice().number_of_edges()) == (8 + 7, 7 + 6 + 7)
