import pickle
import shutil

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone, is_classifier
from sklearn.exceptions import NotFittedError
from sklearn.model_selection import GridSearchCV, cross_val_score

import mrdm
from mrdm.sklearn import QueryFeatures, TheoryClassifier, examples

pytestmark = pytest.mark.skipif(not shutil.which("swipl"), reason="SWI-Prolog is not installed")

MODES = ":- modeh(1, k(+t)). :- modeb(1, even(+t)). :- modeb(1, third(+t))."


def numbers(first, end):
    own = range(first, end)
    facts = {"even": [n for n in own if n % 2 == 0], "third": [n for n in own if n % 3 == 0]}
    return mrdm.load(text=MODES, facts=facts | {"k": list(own)})


@pytest.mark.parametrize(
    "names", [("neg", "neg", "pos"), (False, False, True), (7, -1, 3), ("a b", "it's", "1")]
)
def test_it_predicts_the_labels_that_it_was_given(names):
    def labels(keys):
        return np.array([names[2 if n % 6 == 0 else n % 2] for n in keys])

    train, test = range(60), [77, 60, 62, 77, 66]
    model = TheoryClassifier(numbers(0, 80)).fit(train, labels(train))
    assert model.classes_.tolist() == sorted(set(names))
    assert model.predict(test).dtype == labels(test).dtype
    assert model.predict(test).tolist() == labels(test).tolist()
    assert len(model.predict([])) == 0
    model = pickle.loads(pickle.dumps(model)).set_params(database=numbers(100, 120))
    assert model.score(range(100, 120), labels(range(100, 120))) == 1


def test_it_keeps_the_contract():
    database = numbers(0, 60)
    X, _ = examples(database)
    y, model = X[:, 0].astype(int) % 6 == 0, TheoryClassifier(database, max_literals=2)
    assert is_classifier(model)
    assert clone(model).get_params() == model.get_params()
    with pytest.raises(NotFittedError):
        model.predict(X)
    with pytest.raises(ValueError, match="continuous"):
        model.fit(X, np.linspace(0, 1, len(X)))
    with pytest.raises(mrdm.MrdmError, match="nothing to learn"):
        model.fit(X, np.zeros(len(X), int))
    assert cross_val_score(model, X, y, cv=3).tolist() == [1, 1, 1]
    search = GridSearchCV(model, {"max_literals": [1, 2]}, cv=2).fit(X, y)
    assert search.best_params_ == {"max_literals": 2}


@pytest.mark.filterwarnings("ignore::mrdm.MrdmWarning")
@pytest.mark.parametrize("known", [0, 1, 35, None])
def test_rows_without_a_class_are_scored(known):
    def load(frame, label="y"):
        return mrdm.load(tables={"t": frame}, key="t", class_column=label)

    frame = pd.DataFrame({"id": range(40), "x": [1, 9] * 20, "y": ["low", "high"] * 20})
    train = load(frame.assign(y=frame.y[:35]))
    model = TheoryClassifier(train, max_literals=1).fit(*examples(train))
    features = QueryFeatures(train, top=2).fit(*examples(train))
    expected = features.transform([1, 0]).toarray().tolist()
    assert expected[0] != expected[1]
    new = load(frame[["id", "x"]], None) if known is None else load(frame.assign(y=frame.y[:known]))
    for database in (train, new):
        assert model.set_params(database=database).predict([37, 36]).tolist() == ["high", "low"]
        found = features.set_params(database=database).transform([37, 36])
        assert found.toarray().tolist() == expected
