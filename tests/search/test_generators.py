"""The search under `max_literals` against a brute-force list of the short queries."""

import pytest

import mrdm
from mrdm.logic.language import Language
from mrdm.logic.threshold import Threshold
from mrdm.queries.batch import KEY_SUM
from mrdm.search.objective import key_numbers
from mrdm.search.run import Effort, mine_relations
from tests.definition import (
    branch_case,
    cycle_case,
    hub_case,
    molecule_case,
    random_case,
    rich_case,
    short_queries,
    town_case,
)
from tests.search.strategies import each_strategy

pytestmark = pytest.mark.filterwarnings("ignore::mrdm.MrdmWarning")


def check(case, max_literals, jobs):
    relations = mrdm.load(text=case.text).relations(case.max_vars)
    language = Language(relations.bias, **case.options, max_literals=max_literals)
    keys = [tuple(relations.constants[number] for number in key) for key in relations.keys]
    short = short_queries(case, max_literals)
    for strategy in each_strategy():
        queries = mine_relations(relations, language, Threshold.of(None, 1), Effort(jobs))
        found = {}
        sizes = zip(queries.sizes.tolist(), queries.variables.tolist(), strict=True)
        for key_sum, size in zip(queries.tallies[:, KEY_SUM].tolist(), sizes, strict=True):
            found[key_sum % 2**64] = min(size, found.get(key_sum % 2**64, size))
        numbers = key_numbers(len(keys), int(queries.header.sites[0][:16], 16)).tolist()
        number_of = dict(zip(keys, numbers, strict=True))
        expected = {sum(map(number_of.get, own)) % 2**64: size for own, size in short.items()}
        assert found == expected, strategy


@pytest.mark.parametrize("seed", range(120))
def test_random_databases(seed):
    check(random_case(seed), 1 + seed % 3, jobs=1 + seed % 2)


@pytest.mark.parametrize("seed", range(32))
def test_many_keys(seed):
    check(rich_case(seed), 2 + seed % 3, jobs=1 + seed % 3)


@pytest.mark.parametrize("seed", range(12))
def test_hubs_and_leaves(seed):
    check(hub_case(seed), 3, jobs=2)
    check(molecule_case(seed), 2 + seed % 2, jobs=2)


@pytest.mark.parametrize("seed", range(8))
@pytest.mark.parametrize("shape", [town_case, branch_case, cycle_case])
def test_answers_that_multiply(shape, seed):
    check(shape(seed), 3 + seed // 4, jobs=1 + seed % 2)
