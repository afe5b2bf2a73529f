"""The accuracy of chosen features, on eight tasks with fixed folds."""

import csv
import warnings
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

import numpy as np

import mrdm
from mrdm.logic.constants import to_python


class Task(NamedTuple):
    """`X` and `y` as `mrdm.sklearn.examples` gives them, and the test fold of each row."""

    name: str
    database: mrdm.Database
    X: Any
    y: Any
    folds: Any
    peers: dict[str, str]


def tasks(shared: Path) -> Iterator[Task]:
    from mrdm.sklearn import examples

    for row in _rows(shared / "cases/accuracy.tsv"):
        lines = _rows(shared / f"cases/accuracy/{row['task']}.tsv")
        with TemporaryDirectory() as folder, warnings.catch_warnings(action="ignore"):
            files = {label: Path(folder, f"{label}.pl") for label in ("pos", "neg")}
            for label, path in files.items():
                path.write_text("".join(f"{x['example']}.\n" for x in lines if x["class"] == label))
            database = mrdm.load(*(shared / name for name in row["files"].split()), **files)
            X, y = examples(database)
        fold_of = {_key(line["example"]): int(line["fold"]) for line in lines}
        folds = np.array([fold_of[tuple(key)] for key in X.tolist()])
        yield Task(row["task"], database, X, y, folds, row)


def feature_accuracy(task: Task, **options: Any) -> float:
    """Of logistic regression on 200 chosen features."""
    from sklearn.linear_model import LogisticRegression
    from sklearn.model_selection import PredefinedSplit, cross_val_predict
    from sklearn.pipeline import make_pipeline

    from mrdm.sklearn import QueryFeatures

    features = QueryFeatures(task.database, top=200, **options)
    model = make_pipeline(features, LogisticRegression(max_iter=2000))
    predicted = cross_val_predict(model, task.X, task.y, cv=PredefinedSplit(task.folds))
    return float(np.mean(predicted == task.y))


def _rows(path: Path) -> list[dict[str, str]]:
    with path.open(newline="") as file:
        return list(csv.DictReader(file, delimiter="\t"))


def _key(example: str) -> tuple[object, ...]:
    return tuple(map(to_python, example.partition("(")[2].removesuffix(")").split(",")))
