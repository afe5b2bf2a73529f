import shutil

import pytest
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.pipeline import make_pipeline

import mrdm
from mrdm.sklearn import QueryFeatures, examples


@pytest.fixture(scope="module")
def family():
    return mrdm.load(mrdm.example("family"))


def test_fit_sees_only_the_training_keys(family):
    transformer = QueryFeatures(family, max_vars=2).fit(["allen", "carol"])
    assert transformer.result_.keys == 2
    assert transformer.get_feature_names_out().tolist() == ["customer(A), buys(A,pizza)"]
    assert transformer.transform(["fred", "allen", "fred"]).toarray().tolist() == [[0], [1], [0]]


@pytest.mark.skipif(not shutil.which("swipl"), reason="SWI-Prolog is not installed")
def test_cut_points_come_from_the_training_keys():
    rules = """:- modeh(1, k(+k, #c)). :- modeb(1, age(+k, -n)). :- modeb(1, ge(+n, #n)).
        ge(X, Y) :- X >= Y. k(a,x). k(b,y). k(c,y). age(a,1). age(b,2). age(c,3)."""
    transformer = QueryFeatures(mrdm.load(text=rules), max_vars=2).fit(["a", "c"])
    assert [*transformer.result_.language.bias.cut_points.values()] == [("1", "3")]
    assert transformer.transform(["a", "b", "c"]).toarray().tolist() == [[1, 0], [1, 0], [1, 1]]


def test_mistakes_are_named(family):
    with pytest.raises(NotFittedError):
        clone(QueryFeatures(family).fit(["allen"])).transform(["allen"])
    with pytest.raises(mrdm.MrdmError, match="'bill' is not a key of customer/1"):
        QueryFeatures(family).fit(["bill"])
    with pytest.raises(mrdm.MrdmError, match="a row for each key"):
        QueryFeatures(family).fit([["allen", "carol"]])


def test_model_selection_in_other_processes_gives_the_same_scores():
    database = mrdm.load(mrdm.example("mutagenesis"))
    keys, classes = examples(database)
    model = make_pipeline(QueryFeatures(database), LogisticRegression())
    grid = {"queryfeatures__max_vars": [2, 4]}
    search = GridSearchCV(model, grid, cv=3, n_jobs=2).fit(keys, classes)
    few, many = search.cv_results_["mean_test_score"]
    assert few != many == pytest.approx(cross_val_score(model, keys, classes, cv=3).mean())


def test_the_fitted_result_spares_its_input(tmp_path):
    data = shutil.copy(mrdm.example("family") / "family.pl", tmp_path / "family.b")
    transformer = QueryFeatures(mrdm.load(data), max_vars=2).fit(["allen", "carol"])
    with pytest.raises(mrdm.MrdmError, match="one of the inputs"):
        transformer.result_.save(data)
