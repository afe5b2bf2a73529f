"""Richly linked tables get a default `max_vars` under which the search ends."""

import random

import pandas as pd
import pytest

import mrdm


@pytest.fixture(scope="module")
def star():
    rng = random.Random(0)
    tables = {"k": pd.DataFrame({"id": range(30)})}
    for name in "abcdefghijklmnop":
        cells = {"k_id": rng.choices(range(30), k=40), "x": rng.choices("uv", k=40)}
        tables[f"of_{name}"] = pd.DataFrame(cells)
    return mrdm.load(tables=tables, key="k")


def test_as_many_variables_as_the_limit_on_queries_allows(star):
    results = {count: mrdm.mine(star, max_vars=count, min_support=0.3) for count in (2, 3, 4)}
    for limit, count in [(len(results[3]), 2), (10 * len(results[3]), 3)]:
        with pytest.warns(mrdm.MrdmWarning, match=f"mined with max_vars={count}"):
            result = mrdm.mine(star, min_support=0.3, max_queries=limit)
        assert result.language.max_vars == count
        assert list(map(str, result)) == list(map(str, results[count]))
    with pytest.warns(mrdm.MrdmWarning, match="max_vars=2"):
        parts = mrdm.mine(star, min_support=0.3, max_queries=len(results[3]), partitions=2, jobs=1)
    assert len(parts) == len(results[2])
    assert len(mrdm.mine(star, min_support=0.3)) == len(results[4])
    with pytest.raises(mrdm.LimitError):
        mrdm.mine(star, max_vars=4, min_support=0.3, max_queries=len(results[3]))
