"""Predict which compounds are mutagenic, from closed queries on their atoms and bonds.

All mining and tuning happens inside the folds. Usage: python run.py [REPEATS]
"""

import sys

import numpy as np
from sklearn.dummy import DummyClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import (
    GridSearchCV,
    RepeatedStratifiedKFold,
    StratifiedKFold,
    cross_val_score,
)
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import mrdm
from mrdm.sklearn import QueryFeatures, examples

FOLDS = 10


def tuned(*steps):
    """The steps, then a logistic regression whose penalty is chosen within the training keys."""
    model = make_pipeline(*steps, LogisticRegression(solver="liblinear", random_state=0))
    inner = StratifiedKFold(3, shuffle=True, random_state=0)
    return GridSearchCV(model, {"logisticregression__C": [0.1, 1, 10]}, cv=inner)


def main(repeats):
    database = mrdm.load(mrdm.example("mutagenesis"))
    keys, classes = examples(database)
    options = {"min_support": "10%", "distinct": True, "connected": True, "jobs": 1}
    # With two variables, the queries are the key alone and an atom of each element.
    elements = QueryFeatures(database, max_vars=2, min_count=1, keep="all", counts=True, jobs=1)
    present = QueryFeatures(database, max_vars=6, **options)
    counted = QueryFeatures(database, max_vars=6, counts=True, **options)
    models = {
        "majority class": DummyClassifier(),
        "atom counts": tuned(elements, StandardScaler(with_mean=False)),
        "queries, present or not": tuned(present),
        "queries, answers counted": tuned(counted, StandardScaler(with_mean=False)),
    }
    folds = RepeatedStratifiedKFold(n_splits=FOLDS, n_repeats=repeats, random_state=0)
    print(f"Accuracy on {len(keys)} compounds, {FOLDS}-fold cross-validation, {repeats} repeats")
    print(f"{'':26}  mean  sd of repeats  sd of folds")
    for name, model in models.items():
        scores = 100 * cross_val_score(model, keys, classes, cv=folds, n_jobs=-1)
        spread = scores.reshape(repeats, FOLDS).mean(axis=1).std(ddof=1)
        print(f"{name:26} {scores.mean():4.1f}% {spread:14.1f} {scores.std(ddof=1):12.1f}")

    final = models["queries, answers counted"].fit(keys, classes).best_estimator_
    names, weights = final[0].get_feature_names_out(), final[-1].coef_[0]
    print(f"\nThe largest weights of the last model, on all compounds; + is {final.classes_[1]}")
    for column in np.argsort(-abs(weights))[:8]:
        print(f"{weights[column]:+.2f}  {names[column]}")


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 5)
