"""From a database to findings, to SQL, and to scores for next year's customers."""

import sqlite3
import tempfile
from contextlib import closing
from math import inf
from pathlib import Path

import pandas as pd
from shop import add_year
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score

import mrdm


def main(path):
    add_year(path, 2024)
    db = mrdm.load(path, key="customer", class_column="outcome", as_of="customer.due")
    findings = mrdm.discover(db, "left", max_literals=2, max_vars=2, time_limit=inf)
    real = findings.select()[: sum(one.is_real for one in findings)]
    print(real.to_frame()[["count", "rate", "query"]].to_string(), end="\n\n")
    print(real.to_sql()[0])

    table = mrdm.features(db, real)
    model = LogisticRegression().fit(table.to_sparse(), [one == "left" for one in table.classes])
    statement = table.to_sql()

    # A year later, the database computes the features by itself.
    outcomes = add_year(path, 2025, known=False)
    with closing(sqlite3.connect(path)) as shop:
        later = pd.read_sql(statement, shop, index_col="id").loc[list(outcomes)]
    scores = model.predict_proba(later.to_numpy())[:, 1]
    auc = roc_auc_score([one == "left" for one in outcomes.values()], scores)
    print(f"Scored {len(scores)} later customers, with an AUC of {auc:.2f}")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(Path(folder, "shop.sqlite"))
