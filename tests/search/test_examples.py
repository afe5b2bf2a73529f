"""Known answers: the paper's figure, and mutagenesis as SWI-Prolog sees it."""

from collections import Counter

import pytest

import mrdm


@pytest.fixture(scope="module")
def mutagenesis():
    return mrdm.load(mrdm.example("mutagenesis"))


def test_figure_1_of_the_paper():
    result = mrdm.mine(mrdm.load(mrdm.example("family")), min_count=1, max_vars=2)
    assert {str(query): query.count for query in result} == {
        "customer(A)": 4,
        "customer(A), buys(A,pizza)": 2,
        "customer(A), buys(A,cake)": 2,
        "customer(A), parent(A,B)": 4,
        "customer(A), buys(A,pizza), parent(A,B), male(B)": 2,
        "customer(A), buys(A,cake), parent(A,B), female(B)": 2,
    }


def test_every_compound_has_a_nitro_group(mutagenesis):
    result = mrdm.mine(mutagenesis, min_support="100%", distinct=True, connected=True)
    assert (result.keys, result.classes) == (188, {"neg": 63, "pos": 125})
    shapes = [Counter(text.rsplit(",")[-1] for text in query.literals[1:]) for query in result]
    assert {"n)": 1, "o)": 2, "2)": 2} in shapes


@pytest.mark.parametrize("distinct", [False, True])
@pytest.mark.parametrize("connected", [False, True])
def test_prolog_agrees_on_counts_and_closedness(mutagenesis, distinct, connected):
    result = mrdm.mine(mutagenesis, min_count=1, distinct=distinct, connected=connected)
    report = mrdm.verify(mutagenesis, result)
    assert report.checked == len(result) > 50
    assert report.differences == ()


@pytest.mark.parametrize(
    "query",
    [
        "drug(D), atm(D,X,cl)",
        "drug(D), atm(D,X,f), atm(D,Y,o)",
        "drug(D), bond(D,X,Y,7), bond(D,Y,Z,1), atm(D,Z,n)",
        "drug(D), bond(D,X,Y,2), atm(D,Z,br)",
    ],
)
def test_the_closure_that_prolog_finds_is_mined(mutagenesis, query):
    def shape(literals):
        return sorted(text.split("(")[0] + text.rsplit(",")[-1] for text in literals[1:])

    mined = {(*shape(found.literals), found.count) for found in mrdm.mine(mutagenesis, min_count=1)}
    assert (*shape(mutagenesis.closure(query)), mutagenesis.count(query)) in mined


@pytest.mark.parametrize("options", [{"max_vars": 6}, {"max_vars": 12, "connected": True}])
def test_the_file_does_not_depend_on_the_threads(mutagenesis, options, tmp_path):
    for jobs in 1, 2, 7:
        result = mrdm.mine(mutagenesis, distinct="connected" in options, jobs=jobs, **options)
        result.save(tmp_path / f"{jobs}.jsonl")
    assert len({path.read_bytes() for path in tmp_path.iterdir()}) == 1
