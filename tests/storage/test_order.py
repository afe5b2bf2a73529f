import json
import random
from pathlib import Path

import pytest

import mrdm
from mrdm.storage.reader import read_queries

TESTS = Path(__file__).parents[1]
OF_0_1_0 = [
    *sorted(TESTS.glob("storage/version-1/*.jsonl")),
    TESTS / "tables/release_0_1_0/result.jsonl",
]


def shuffled(path, folder):
    header, *lines = path.read_text().splitlines(keepends=True)
    random.Random(1).shuffle(lines)
    (folder / "shuffled.jsonl").write_text("".join([header, *lines]))
    return folder / "shuffled.jsonl"


@pytest.mark.parametrize("path", OF_0_1_0, ids=lambda path: f"{path.parent.name}/{path.name}")
def test_shuffled_files_of_0_1_0_get_their_order_back(path, tmp_path):
    written = [json.loads(line)["literals"] for line in path.read_text().splitlines()[1:]]
    queries = read_queries(shuffled(path, tmp_path))
    assert [list(queries.texts_of(index)) for index in range(len(queries))] == written


@pytest.mark.parametrize("partitions", [None, 2])
def test_a_shuffled_result_gives_the_same_features(partitions, tmp_path):
    database = mrdm.load(mrdm.example("mutagenesis"))
    result = mrdm.mine(database, min_count=5, partitions=partitions, jobs=1)
    result.save(tmp_path / "result.jsonl")
    again = mrdm.read_result(shuffled(tmp_path / "result.jsonl", tmp_path))
    assert list(again) == list(result)
    assert mrdm.features(database, again).names == mrdm.features(database, result).names


def test_shuffled_findings_keep_their_ranks(tmp_path):
    database = mrdm.load(mrdm.example("tables"), key="loan", class_column="status")
    findings = mrdm.discover(database, plain=True, max_literals=2, max_vars=2, jobs=1)
    findings.save(tmp_path / "findings.jsonl")
    again = mrdm.read_result(shuffled(tmp_path / "findings.jsonl", tmp_path))
    assert len(again) > 3 and list(again) == list(findings)


def test_a_header_that_was_sorted_away_is_named(tmp_path):
    lines = OF_0_1_0[-1].read_text().splitlines(keepends=True)
    (tmp_path / "sorted").write_text("".join(sorted(lines, reverse=True)))
    with pytest.raises(mrdm.MrdmError, match="its header must be the first line"):
        mrdm.read_result(tmp_path / "sorted")
