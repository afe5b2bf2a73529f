"""Findings, theories, schemas and SQL on a shop's tables, and on ten times as many rows."""

import random
from collections.abc import Iterator
from pathlib import Path

import pandas as pd

from benchmarks.breadth import Steps, command, python, scaled
from benchmarks.measure import Row

SALES = 200_000
_LIMITS = ("--max-literals", 2, "--max-vars", 2, "--time-limit", "inf")
_KEYWORDS = "max_literals=2, max_vars=2, time_limit=float('inf')"


def rows(_: Path, scratch: Path) -> Iterator[Row]:
    yield from scaled("Findings, theories and SQL, on 200,000 sales", _steps, SALES, scratch)


def _steps(sales: int, folder: Path) -> Steps:
    tables, findings, theory = folder / "csv", folder / "findings.jsonl", folder / "theory.pl"
    _write(sales, folder)
    key = "--key", "customer", "--class", "left"
    yield "`schema`", command("schema", tables, *key)
    yield "`discover`", command("discover", tables, *key, *_LIMITS, "-o", findings)
    as_of = "--as-of", "customer.seen"
    yield "`discover --as-of`", command("discover", tables, *key, *as_of, *_LIMITS)
    yield "`discover`, from Parquet", command("discover", folder / "parquet", *key, *_LIMITS)
    yield "`verify` of findings", command("verify", tables, "--result", findings)
    output = folder / "features.csv"
    yield "`features` of findings", command("features", tables, "--result", findings, "-o", output)
    yield "`show --format sql`", command("show", findings, "--format", "sql")
    yield "`learn`", command("learn", tables, *key, *_LIMITS[:-1], 5, "-o", theory)
    yield "`predict`", command("predict", tables, "--theory", theory, "-o", folder / "out.csv")
    load = f"db = mrdm.load({str(tables)!r}, key='customer', class_column='left')\n"
    yield "`discover`, API", python(f"{load}mrdm.discover(db, {_KEYWORDS})")
    yield "`predict`, API", python(f"{load}mrdm.predict(db, mrdm.read_theory({str(theory)!r}))")
    fit = f"s.QueryFeatures(db, top=200, {_KEYWORDS}).fit_transform(*s.examples(db))"
    yield "`QueryFeatures(top=200)`", python(f"import mrdm.sklearn as s\n{load}{fit}")


def _write(sales: int, folder: Path) -> None:
    """Young customers on plan a leave more often."""
    rng, count = random.Random(0), sales // 10

    def day() -> str:
        return f"{rng.randrange(2020, 2024)}-{rng.randrange(1, 13):02}-{rng.randrange(1, 29):02}"

    customers = []
    for number in range(count):
        age, plan = rng.randrange(18, 90), rng.choice("abc")
        has_left = rng.random() < (0.7 if age < 35 and plan == "a" else 0.15)
        customers.append((number, age, plan, day(), "yes" if has_left else "no"))
    sold = [
        (number, rng.randrange(count), rng.choice("pqrs"), rng.randrange(9999) / 100, day())
        for number in range(sales)
    ]
    frames = {
        "customer": pd.DataFrame(customers, columns=["customer_id", "age", "plan", "seen", "left"]),
        "sale": pd.DataFrame(sold, columns=["sale_id", "customer_id", "kind", "amount", "day"]),
    }
    for kind in "csv", "parquet":
        (folder / kind).mkdir()
        for name, frame in frames.items():
            getattr(frame, f"to_{kind}")(folder / kind / f"{name}.{kind}", index=False)
