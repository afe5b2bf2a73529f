"""Other tools' own data sets, as they were published."""

import re

import pytest

import mrdm

pytestmark = pytest.mark.filterwarnings("ignore::mrdm.errors.MrdmWarning")


def figures(result):
    counts, lengths = [one.count for one in result], [len(one.literals) for one in result]
    return len(result), sum(counts), sum(lengths)


@pytest.mark.parametrize(
    "task",
    [
        "aleph/trains",
        "aleph/mutag188",
        "popper/kinship-ancestor",
        "popper/noisy-alzheimer_amine",
        "popper/trains1",
        "popper/zendo1",
        "warmr/bongard-keys",
        "warmr/bongard-models",
    ],
)
def test_prolog_confirms_the_result(shared, task):
    database = mrdm.load(shared / "data" / task)
    result = mrdm.mine(database, max_vars=3)
    assert len(result) > 1
    assert mrdm.verify(database, result)


def test_the_mutagenesis_modes(shared):
    folder = shared / "data/mutagenesis"
    database = mrdm.load(folder, pos=[folder / "examples"])
    result = mrdm.mine(database, max_vars=3)
    assert result[0].classes == {"neg": 92, "pos": 138}
    assert {"gteq", "member", "benzene"} <= {
        literal.partition("(")[0] for query in result for literal in query.literals
    }
    assert mrdm.verify(database, result)


@pytest.mark.parametrize("task", ["bongard-keys", "bongard-models"])
def test_bongard(shared, task):
    result = mrdm.mine(mrdm.load(shared / "data/warmr" / task), max_vars=5, min_support="20%")
    assert figures(result) == (316, 42918, 1844)


def test_the_frequencies_that_warmr_printed(shared):
    folder = shared / "data/warmr/bongard-keys"
    printed = re.findall(
        r"\[bongard\(A,B\),(.*)\],([\d.]+)", (folder / "bongard.out.warmr").read_text()
    )
    database = mrdm.load(folder)
    assert len(printed) == 40
    for body, frequency in printed:
        assert database.support(f"bongard(A),{body}") == pytest.approx(float(frequency))


def test_zendo(shared):
    assert figures(mrdm.mine(mrdm.load(shared / "data/popper/zendo1")))[:2] == (17892, 184494)


def test_ids_with_underscores_stay_apart(shared):
    database = mrdm.load(shared / "data/aleph/mutag188")
    answers = database.answers("target_yes(M), molecule_has_atoms(M,A)")
    assert len({answer["A"] for answer in answers}) == 4893
