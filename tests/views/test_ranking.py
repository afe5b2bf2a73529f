import io
import shutil
import subprocess
from dataclasses import replace

import numpy as np
import pytest
from scipy.stats import chi2_contingency

import mrdm
from tests.views import brute

pytestmark = pytest.mark.filterwarnings("ignore::mrdm.MrdmWarning")
needs_prolog = pytest.mark.skipif(not shutil.which("swipl"), reason="SWI-Prolog is not installed")
ODD = r"'</td><b>=\'\n\\é'"


@pytest.fixture(scope="module")
def drugs():
    return mrdm.mine(mrdm.load(mrdm.example("mutagenesis")))


def shown(text, **options):
    return mrdm.mine(mrdm.load(text=text), min_count=1, **options).to_frame()["query"].tolist()


def test_measures_follow_their_definitions(drugs):
    for _, row in drugs.to_frame().query("count < 188").head(40).iterrows():
        inside = [row["class pos"], row["class neg"]]
        shares = [
            (own / row["count"], size / 188) for own, size in zip(inside, (125, 63), strict=True)
        ]
        table = [inside, [125 - inside[0], 63 - inside[1]]]
        assert row["chi2"] == pytest.approx(chi2_contingency(table, correction=False).statistic)
        assert row["lift"] == pytest.approx(max(own / prior for own, prior in shares))
        assert row["wracc"] == pytest.approx(row["support"] * max(a - b for a, b in shares))


@pytest.mark.parametrize("sort", ["count", "size", "wracc", "chi2", "lift"])
def test_the_top_is_the_head_of_the_whole_ranking(drugs, sort):
    every = drugs.select(sort=sort)
    assert every.to_frame()[sort].is_monotonic_decreasing
    assert list(drugs.select(sort=sort, top=7)) == list(every[:7])


def test_the_default_top_does_not_repeat_a_set_of_keys(drugs):
    top = drugs.select(top=30)
    assert len(top) == 30
    assert drugs.queries.features[top.indexes].all()
    assert top.to_frame()["wracc"].max() == drugs.to_frame()["wracc"].max()


def test_containing(drugs):
    expected = [query for query in drugs.select() if "bond(" in str(query)]
    assert list(drugs.select(containing="bond/4")) == expected
    assert list(drugs.select(containing="bond")) == expected
    with pytest.raises(mrdm.MrdmError, match="there are atm/3, bond/4, drug/1"):
        drugs.select(containing="bond/3")


def test_a_projection_is_hidden_beside_its_literal():
    modes = ":- modeh(1, k(+k)). :- modeb(*, p(+k, -t, _)). :- modeb(*, p(+k, +t, #c))."
    assert sorted(shown(modes + "k(a). p(a,x,c). p(a,y,d).", max_vars=2)) == [
        "k(A)",
        "k(A), p(A,B,_)",
        "k(A), p(A,B,c)",
        "k(A), p(A,B,d)",
    ]


def test_only_the_strongest_threshold_is_shown():
    text = """:- modeh(1, k(+k)). :- modeb(*, ge(+k, #n)). :- modeb(*, le(+k, #n)).
        :- cut_points(ge(+k, #n), [1, 2, 3]). :- cut_points(le(+k, #n), [1, 2, 3]).
        k(a). k(c). ge(a,1). ge(c,1). ge(c,2). ge(c,3). le(a,1). le(a,2). le(a,3). le(c,3)."""
    assert sorted(shown(text)) == [
        "k(A), ge(A,1), le(A,1)",
        "k(A), ge(A,1), le(A,3)",
        "k(A), ge(A,3), le(A,3)",
    ]


def test_a_two_sided_threshold_is_not_hidden():
    text = """:- modeh(1, k(+k)). :- modeb(*, near(+k, #n)). :- cut_points(near(+k, #n), [1, 2, 3]).
        k(a). k(b). k(c). near(a,1). near(b,1). near(b,2). near(c,2). near(c,3)."""
    assert "k(A), near(A,1), near(A,2)" in shown(text)


def test_a_notebook_shows_constants_as_text():
    text = f":- modeh(1, k(+k)). :- modeb(*, p(+k, #c)). k(a). k(b). p(a, {ODD})."
    result = mrdm.mine(mrdm.load(text=text))
    for view in result, result.select(), result.rules(0):
        assert "&lt;/td&gt;&lt;b&gt;" in view._repr_html_()
        assert "<b>" not in view._repr_html_()


def prolog_counts(tmp_path, facts, selection, key):
    clauses = io.StringIO()
    selection.write_prolog(clauses)
    (tmp_path / "queries.pl").write_text(clauses.getvalue(), "utf-8")
    (tmp_path / "facts.pl").write_text(f":- encoding(utf8).\n{facts}", "utf-8")
    variables = ",".join("AB"[: len(selection.result.language.bias.key.slots)])
    counted = f"aggregate_all(count, ({key}, once(mrdm_query(Id,{variables}))), N)"
    goal = f"forall(member(Id, {selection.indexes.tolist()}), ({counted}, writeln(N)))"
    argv = ["swipl", "-q", "-g", goal, "-t", "halt", "facts.pl", "queries.pl"]
    done = subprocess.run(argv, cwd=tmp_path, capture_output=True, text=True, check=True)
    assert done.stderr == ""
    return list(map(int, done.stdout.split()))


@needs_prolog
def test_prolog_consults_the_clauses_and_counts_the_same(tmp_path):
    for seed, case, result in brute.small_results(range(60)):
        facts = "".join(line for line in case.text.splitlines(True) if not line.startswith(":-"))
        key = f"key({','.join([*'AB'[: len(case.key_types)], *'_' * bool(result.classes)])})"
        chosen = result.select("all")
        assert prolog_counts(tmp_path, facts, chosen, key) == [one.count for one in chosen], seed


@needs_prolog
def test_odd_constants_survive_in_prolog(tmp_path):
    facts = f"k(a,{ODD}). k(b,x). p(a,{ODD})."
    result = mrdm.mine(mrdm.load(text=f":- modeh(1, k(+k,#c)). :- modeb(*, p(+k, #c)). {facts}"))
    assert prolog_counts(tmp_path, facts, result.select(sort="count"), "k(A,_)") == [2, 1]


def test_a_literal_is_hidden_whichever_thread_found_it():
    text = """:- modeh(1, k(+k)). :- modeb(*, ge(+k, #n)). :- cut_points(ge(+k, #n), [1, 2]).
        k(a). k(b). ge(a,1). ge(b,1). ge(b,2)."""
    queries = mrdm.mine(mrdm.load(text=text), min_count=1).queries
    twice = replace(queries, literals=np.tile(queries.literals, (2, 1)))
    assert mrdm.Result(twice).to_frame()["query"].tolist() == ["k(A), ge(A,1)", "k(A), ge(A,2)"]
