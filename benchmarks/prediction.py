"""The AUC of a random forest on chosen features, on four databases with fixed folds.

python -m benchmarks.prediction SHARED
"""

import csv
import sys
import time
import warnings
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np

import mrdm
from benchmarks.accuracy import Task

PEERS = "featuretools", "getml"


def tasks(shared: Path) -> Iterator[Task]:
    """A key whose fold is -1 only trains."""
    from mrdm.sklearn import examples

    with (shared / "cases/prediction.tsv").open(newline="") as file:
        rows = list(csv.DictReader(file, delimiter="\t"))
    for row in rows:
        folder = shared / "cases/prediction" / row["task"]
        with warnings.catch_warnings(action="ignore"):
            database = mrdm.load(
                folder, key=row["key"], class_column="y", links=row["links"].split()
            )
        lines = folder.with_suffix(".folds").read_text().split()
        folds = np.array([-1 if line == "-" else int(line) for line in lines])
        yield Task(row["task"], database, *examples(database), folds, row)


def feature_auc(task: Task, **options: Any) -> tuple[float, float]:
    """The mean over the folds, and the mean seconds that it took to choose the features."""
    from sklearn.ensemble import RandomForestClassifier
    from sklearn.metrics import roc_auc_score
    from sklearn.model_selection import PredefinedSplit

    from mrdm.sklearn import QueryFeatures

    figures = []
    for train, test in PredefinedSplit(task.folds).split():
        started = time.monotonic()
        features = QueryFeatures(task.database, top=200, **options).fit(
            task.X[train], task.y[train]
        )
        seconds, table = time.monotonic() - started, features.transform(task.X).toarray()
        forest = RandomForestClassifier(100, min_samples_leaf=3, random_state=0)
        scores = forest.fit(table[train], task.y[train]).predict_proba(table[test])[:, 1]
        figures.append((roc_auc_score(task.y[test], scores), seconds))
    auc, seconds = np.mean(figures, axis=0).tolist()
    return auc, seconds


if __name__ == "__main__":
    print("task", "auc", "seconds", *PEERS, sep="\t")
    found = []
    for task in tasks(Path(sys.argv[1])):
        auc, seconds = feature_auc(task)
        found.append(auc)
        print(task.name, f"{auc:.3f}", f"{seconds:.1f}", *map(task.peers.get, PEERS), sep="\t")
    print("mean", f"{np.mean(found):.3f}", sep="\t")
