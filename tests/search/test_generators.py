"""The search under `max_literals` against a brute-force list of the short queries."""

import pytest

import mrdm
from mrdm.logic.language import Language
from mrdm.logic.threshold import Threshold
from mrdm.queries.batch import KEY_SUM
from mrdm.search.objective import key_numbers
from mrdm.search.run import Effort, mine_relations
from tests.definition import hub_case, molecule_case, random_case, rich_case, short_queries

pytestmark = [
    pytest.mark.filterwarnings("ignore::mrdm.MrdmWarning"),
    pytest.mark.usefixtures("strategy"),
]


def check(case, max_literals, jobs):
    relations = mrdm.load(text=case.text).relations(case.max_vars)
    language = Language(relations.bias, **case.options, max_literals=max_literals)
    queries = mine_relations(relations, language, Threshold.of(None, 1), Effort(jobs))
    found = {}
    sizes = zip(queries.sizes.tolist(), queries.variables.tolist(), strict=True)
    for key_sum, size in zip(queries.tallies[:, KEY_SUM].tolist(), sizes, strict=True):
        found[key_sum % 2**64] = min(size, found.get(key_sum % 2**64, size))
    keys = [tuple(relations.constants[number] for number in key) for key in relations.keys]
    numbers = key_numbers(len(keys), int(queries.header.sites[0][:16], 16)).tolist()
    number_of = dict(zip(keys, numbers, strict=True))
    expected = short_queries(case, max_literals)
    assert found == {sum(map(number_of.get, keys)) % 2**64: size for keys, size in expected.items()}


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
