"""What users get from `discover`, on data whose causes are known."""

import json
import math
import pickle
import random
import re

import numpy as np
import pytest

import mrdm
from mrdm import MrdmError
from mrdm.errors import TimeLimitError

pytestmark = pytest.mark.filterwarnings("ignore::mrdm.MrdmWarning")

MODES = """:- modeh(1, k(+k, #class)). :- modeb(*, tag(+k, #tag)). :- modeb(*, owns(+k, -thing)).
:- modeb(*, colour(+thing, #colour)). :- modeb(*, size(+thing, #size))."""
SMALL = {"max_literals": 4, "max_vars": 3, "time_limit": math.inf}


def planted(seed, keys=1500, label=None):
    """Ill are mostly those with tags 1 and 2, and those who own a big red thing."""
    rng = random.Random(seed)
    facts = {"k": [], "tag": [], "owns": [], "colour": [], "size": []}
    for key in range(keys):
        tags = {tag for tag in range(20) if rng.random() < 0.4}
        things = [(rng.choice("rgbyk"), rng.choice(["big", "mid", "low"])) for _ in range(2)]
        facts["tag"] += [(key, tag) for tag in tags]
        for number, (colour, size) in enumerate(things):
            facts["owns"].append((key, f"t{key}_{number}"))
            facts["colour"].append((f"t{key}_{number}", colour))
            facts["size"].append((f"t{key}_{number}", size))
        is_caused = {1, 2} <= tags or ("r", "big") in things
        is_ill = rng.random() < (0.8 if is_caused else 0.1)
        facts["k"].append((key, label(rng, is_caused) if label else "ill" if is_ill else "well"))
    return mrdm.load(text=MODES, facts=facts)


CAUSES = {
    frozenset({"tag(A,1)", "tag(A,2)"}),
    frozenset({"owns(A,B)", "colour(B,r)", "size(B,big)"}),
}


def bodies(findings):
    return {frozenset(finding.literals[1:]) for finding in findings}


@pytest.fixture(scope="module")
def findings():
    return mrdm.discover(planted(0), **SMALL)


@pytest.mark.parametrize("seed", range(5))
def test_planted_causes_come_first_with_just_their_own_literals(seed):
    found = mrdm.discover(planted(seed), **SMALL)
    assert (found.target, bodies(found[:2])) == ("ill", CAUSES)
    assert [finding.adjusted_p for finding in found[:2]] == [0.001, 0.001]


@pytest.mark.parametrize(("target", "sign"), [(None, 1), ("low", -1)])
def test_planted_causes_of_a_number(target, sign):
    database = planted(1, label=lambda rng, cause: round(sign * rng.gauss(3 * cause, 1), 6))
    found = mrdm.discover(database, target, **SMALL)
    assert bodies(found[:2]) == CAUSES
    assert found[0].rate == pytest.approx(3 * sign, abs=0.2)
    assert (found.classes, found.to_frame()["wracc"].min() > 0) == ({}, True)


def test_few_runs_on_noise_claim_anything():
    runs = [
        mrdm.discover(planted(seed, 60, lambda rng, _: rng.choice("ab")), max_literals=2, jobs=1)
        for seed in range(60)
    ]
    assert sum(any(finding.is_real for finding in run) for run in runs) <= 7
    assert sum(run[0].p < 0.05 for run in runs) > 45
    assert "Nothing here is better than chance." in {run.conclusion for run in runs}


def test_a_limit_leaves_the_exact_answer_of_a_smaller_language(monkeypatch):
    run = mrdm.search.run.Search.run

    def slow_from_three(search, language, *others):
        if language.max_literals > 2:
            raise TimeLimitError
        return run(search, language, *others)

    database = planted(2, 300)
    expected = mrdm.discover(database, max_literals=2, max_vars=3, jobs=1)
    monkeypatch.setattr("mrdm.search.run.Search.run", slow_from_three)
    found = mrdm.discover(database, max_vars=3)
    assert (found.stopped_by, expected.stopped_by) == ("time", None)
    assert found.options == {"max_literals": 2, "max_vars": 3, "time_limit": math.inf}
    assert list(found) == list(expected)


def test_there_is_an_answer_without_any_time():
    found = mrdm.discover(planted(2, 300), time_limit=1e-9)
    assert (found.language.max_literals, found.stopped_by) == (1, "time")
    assert found[0].adjusted_p is not None


def test_findings_without_time_for_shuffles_are_not_called_real(monkeypatch, tmp_path):
    monkeypatch.setattr("mrdm.discovery.findings._LEAST_SECONDS", -1)
    found = mrdm.discover(planted(2, 300), time_limit=1e-9)
    found.save(tmp_path / "f.jsonl")
    assert json.loads((tmp_path / "f.jsonl").read_text().split("\n")[1])["adjusted_p"] is None
    assert not any(finding.is_real for finding in mrdm.read_result(tmp_path / "f.jsonl"))
    assert "no time to test" in found.conclusion


@pytest.mark.parametrize(
    ("labels", "target", "named"),
    [
        ("aab", None, "b"),
        (["pos", "pos", "neg"], None, "pos"),
        (["no", "yes"], None, "yes"),
        ([0, 1], None, "1"),
        ([1, 2, 3], None, "high values"),
        ([1, 2, 3], "3", "3"),
        ([1, 2, 3], [1, 3], "1 or 3"),
        (["A", "B", "C"], "B, A", "'A' or 'B'"),
        (["a,b", "a", "b"], "a,b", "'a,b'"),
        (["high", "low"], "high", "high"),
    ],
)
def test_the_target(labels, target, named):
    facts = {"k": list(enumerate([*labels] * 2)), "tag": [(0, "x")]}
    assert mrdm.discover(mrdm.load(text=MODES, facts=facts), target).target == named


@pytest.mark.parametrize(
    ("labels", "target", "message"),
    [
        ("aabb", "c", "there is no class c; the classes are a, b"),
        ("aabb", "a,b", "the target has every class"),
        ("aabb", "high", "needs classes that are all numbers"),
        ("aaab", None, "the target b has just one key"),
        ("aaaa", None, "every key has the class a"),
        ([1, 1.0, 1.0], "low", "every key has the value 1"),
    ],
)
def test_a_target_that_cannot_be_explained(labels, target, message):
    database = mrdm.load(text=MODES, facts={"k": list(enumerate(labels)), "tag": [(0, "x")]})
    with pytest.raises(MrdmError, match=message):
        mrdm.discover(database, target)


def test_keys_without_classes():
    with pytest.raises(MrdmError, match="the keys have no classes"):
        mrdm.discover(mrdm.load(mrdm.example("family")))


def test_no_query_leans_towards_the_target(tmp_path):
    facts = {"k": list(enumerate("aabb")), "tag": [(0, "x"), (2, "x")]}
    database = mrdm.load(text=MODES, facts=facts)
    mrdm.discover(database).save(tmp_path / "none.jsonl")
    found = mrdm.read_result(tmp_path / "none.jsonl")
    assert (len(found), found.conclusion) == (0, "Nothing here is better than chance.")
    assert mrdm.features(database, found).shape == (4, 0)
    assert found.to_frame().empty


def test_findings_go_on_to_other_work(findings, tmp_path):
    findings.save(tmp_path / "f.jsonl")
    again, database = mrdm.read_result(tmp_path / "f.jsonl"), planted(0)
    assert list(again) == list(findings) == list(pickle.loads(pickle.dumps(findings)))
    assert mrdm.verify(database, again)
    assert not mrdm.verify(planted(1), again)
    table = mrdm.features(database, again).to_frame()
    assert table.sum().tolist() == [finding.count for finding in findings]
    assert again.to_frame()["p"].tolist() == [finding.p for finding in findings]
    assert "<td>0.001</td>" in again._repr_html_()


def test_what_needs_a_whole_result_refuses_findings(findings):
    refusals = [
        findings.rules,
        findings.lattice,
        lambda: findings.support("k(A)"),
        lambda: findings.select("maximal"),
        lambda: mrdm.merge([findings, findings]),
        lambda: mrdm.request([findings]),
    ]
    for refusal in refusals:
        with pytest.raises(MrdmError, match="only findings"):
            refusal()


@pytest.mark.parametrize("damage", ['"p": 2', '"p": "x"', '"p": NaN', '"q": 1'])
def test_damaged_figures(findings, tmp_path, damage):
    path = tmp_path / "f.jsonl"
    findings.save(path)
    path.write_text(re.sub(r'"p": [^,]*', damage, path.read_text(), count=1))
    with pytest.raises(mrdm.SourceError, match=r"f\.jsonl:2: the target or the figures"):
        mrdm.read_result(path)


def test_a_rate_above_one_is_refused(findings, tmp_path):
    path = tmp_path / "f.jsonl"
    findings.save(path)
    path.write_text(re.sub(r'"mean": [^,}]*', '"mean": 2', path.read_text()))
    with pytest.raises(mrdm.SourceError, match="the target or the figures"):
        mrdm.read_result(path)


def test_the_plot_has_wilsons_intervals(findings):
    from scipy.stats import binomtest

    (axes,) = findings.plot().axes
    first = findings[0]
    expected = binomtest(first.classes["ill"], first.count).proportion_ci(method="wilson")
    assert axes.collections[0].get_segments()[0][:, 0] == pytest.approx(list(expected), abs=1e-4)


def test_chosen_features_hold_the_causes_and_use_only_the_training_labels():
    from mrdm.sklearn import QueryFeatures, examples

    database = planted(3)
    X, y = examples(database)
    transformer = QueryFeatures(database, top=30, **SMALL)
    table = transformer.fit(X[:1000], y[:1000]).transform(X[1000:])
    assert table.shape == (500, 30)
    assert bodies(transformer.result_[:2]) == CAUSES
    tagged = np.isin(X[:, 0], [key for (key,) in database.covered("k(A), tag(A,7)")])
    assert transformer.fit(X, tagged).get_feature_names_out()[0] == "k(A), tag(A,7)"
    three = np.where(tagged, "tagged", y)
    assert {frozenset({"tag(A,7)"})} < bodies(transformer.fit(X, three).result_[:6])
