import csv
import random

import pandas as pd
import pytest

from synthesis import mine, read_patterns, write_csv, write_spmf

PIECES = [*"\"'\\,;=+-@#%[]é日\t\n\r\0\u2028 07", "#UTIL: 1", "tea", "x" * 30]


def awkward_itemsets(seed):
    rng = random.Random(seed)
    items = ["".join(rng.choices(PIECES, k=rng.randint(1, 3))) for _ in range(5)]
    cells = [
        (row, item, rng.randint(1, 999) / rng.choice([1, 1000]))
        for row in range(3)
        for item in rng.sample(items, 3)
        if item.strip()
    ]
    return mine(pd.DataFrame(cells, columns=["transaction", "item", "utility"]), top_k=99)


def written(write, itemsets, path):
    with path.open("wb") as stream:
        write(itemsets, stream)
    return path


@pytest.mark.parametrize(("write", "name"), [(write_spmf, "a.txt"), (write_csv, "a.csv")])
def test_any_item_survives_the_round_trip(tmp_path, write, name):
    for seed in range(100):
        itemsets = awkward_itemsets(seed)
        assert list(read_patterns(written(write, itemsets, tmp_path / name))) == list(itemsets)
        assert list(read_patterns(itemsets.to_frame())) == list(itemsets)


def test_no_cell_starts_like_a_formula(tmp_path):
    for seed in range(100):
        itemsets = awkward_itemsets(seed)
        named = itemsets.with_names(dict.fromkeys(itemsets.labels[:2], "=1+1"))
        with written(write_csv, named, tmp_path / "a.csv").open(encoding="utf-8") as stream:
            header, *rows = csv.reader(stream)
        assert header == ["itemset", "utility", "names", "count"]
        assert [len(row) for row in rows] == [4] * len(itemsets)
        assert not any(cell[0] in "=+-@\t\r " for row in rows for cell in row)


def test_the_formats(file, tmp_path):
    itemsets = mine(file("@ITEM=9=green tea\n10 9:0:0.05 12"), top_k=3)
    lines = written(write_spmf, itemsets, tmp_path / "a.txt").read_text()
    assert lines == "9 10 #UTIL: 12.05\n9 #UTIL: 12.00\n10 #UTIL: 0.05\n"
    table = written(write_csv, itemsets[:1], tmp_path / "a.csv").read_text()
    assert table == 'itemset,utility,names,count\n9 10,12.05,"""green tea"" 10",1\n'
