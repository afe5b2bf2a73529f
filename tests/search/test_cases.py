"""The reference answers. The benchmark checks the long ones."""

import pytest

from benchmarks.cases import reference

QUICK = """family-2 family-3 family-3-distinct atoms-4 atoms-4-distinct atoms-5 atoms-5-frequent
atoms-6 atoms-6-frequent graphs-6 graphs-all treebank-4 bongard-5 students-4 pairs-4-distinct"""


@pytest.mark.parametrize("name", QUICK.split())
def test_case(cli, shared, tmp_path, name):
    case = reference(shared, name)
    assert cli("mine", *case.arguments, "-o", tmp_path / "out.jsonl").exit_code == 0
    assert case.found_in(tmp_path / "out.jsonl") == case.figures
