"""Numbers, dates, labels and links that are stored as text."""

import csv
import random
from datetime import datetime, timedelta

import pandas as pd
import pytest

import mrdm
from tests.views.sql.engines import Engine
from tests.views.sql.test_queries import findings

pytestmark = pytest.mark.filterwarnings("ignore::mrdm.MrdmWarning")

NUMBERS = [
    "{:.2f}".format,
    " {:.7E} ".format,
    "{:.17g}".format,
    "{:,.2f}".format,
    lambda n: f"{n:,.2f}".translate(str.maketrans(",.", ".,")),
    lambda n: f"${n:,.2f}" if n >= 0 else f"(${-n:,.2f})",
    lambda n: f"{n:,.2f}\xa0€".replace(",", " ").replace(".", ","),
    lambda n: str(2**60 + int(n) % 7),
    lambda n: f"3.{int(n) % 4 + 8}",
    lambda n: ["007", "12", "12.0", "1.5"][int(n) % 4],
]
DATES = [
    "%Y-%m-%d",
    "%Y-%m-%dT%H:%M",
    "%Y-%m-%d %H:%M:%S.%f",
    "%Y-%m-%dT%H:%M:%S.%f-08:00",
    "%Y-%m-%d %H:%M:%SZ",
    "%d/%m/%Y %H:%M:%S",
    "%-m/%-d/%y %-I:%M %p",
    "%d.%m.%Y",
    "%b %-d, %Y",
    "%d-%B-%y",
    "%Y/%-m/%d",
    "%Y-%m",
    "%B %Y",
]
LABELS = [
    ["True", "false", "TRUE", "maybe"],
    ["a\r\nb", "a\nb", "\ta\xa0b", "a b"],
    ["1", "x", "01", "y"],
]


def columns(rng, gaps):
    def filled(cell):
        return rng.choice(gaps) if rng.random() < 0.12 else cell

    def moment():
        return datetime(1998, 1, 1) + timedelta(days=rng.random() * 1500)

    rows = range(1, 31)
    found = {"id": [str(at) for at in rows], "class": [filled(rng.choice("ab")) for _ in rows]}
    for at, write in enumerate(NUMBERS):
        found[f"n{at}"] = [filled(write(rng.randrange(-300000, 900000) / 100)) for _ in rows]
    for at, layout in enumerate(DATES):
        found[f"d{at}"] = [filled(moment().strftime(layout)) for _ in rows]
    for at, labels in enumerate(LABELS):
        found[f"l{at}"] = [filled(rng.choice(labels)) for _ in rows]
    return found


def single_columns(db):
    """A query for each literal on the key, which no other literal could make up for."""
    modes = [one for one in db.bias.modes if len(one.slots) == 2]
    assert len(modes) > 20
    return [findings(db, 1000, target=target) for target in "ab"]


@pytest.mark.parametrize("gaps", [[None, ""], [None, "NULL", "NA", " ", "?", "unknown"]])
def test_text_in_a_database(engine, gaps):
    table = columns(random.Random(len(gaps)), gaps)
    engine.add("t", dict.fromkeys(table, "TEXT"), zip(*table.values(), strict=True))
    db = mrdm.load(engine.address, key="t", class_column="class")
    for found in single_columns(db):
        engine.check(db, found, lambda row: (int(row[0]),), counts=False)


def test_a_file_that_duckdb_gave_types(request, tmp_path):
    engine, table = Engine("duckdb", request), columns(random.Random(0), [""])
    with (tmp_path / "t.csv").open("w", newline="") as file:
        csv.writer(file).writerows([list(table), *zip(*table.values(), strict=True)])
    with engine.connected() as connection:
        connection.execute("CREATE TABLE t AS FROM read_csv(?)", [str(tmp_path / "t.csv")])
    db = mrdm.load(tmp_path / "t.csv", key="t", class_column="class", ignore=["t.n8", "t.n9"])
    for found in single_columns(db):
        engine.check(db, found, counts=False)


@pytest.mark.parametrize("options", ["", ", all_varchar = true"])
@pytest.mark.parametrize(
    "labels",
    ["yes no", "Yes No", "T F", "t f", "tRue fAlse", "09:00 10:30", "9:05:30 1:00", "0x1F 0x20"],
)
def test_labels_that_duckdb_gave_a_type(request, tmp_path, labels, options):
    engine, cells = Engine("duckdb", request), [*labels.split(), ""]
    rows = "".join(f"{at},{cells[at % 7 % 3]}\n" for at in range(20))
    (tmp_path / "t.csv").write_text(f"id,v\n{rows}")
    with engine.connected() as connection:
        connection.execute(f"CREATE TABLE t AS FROM read_csv('{tmp_path}/t.csv'{options})")
    db = mrdm.load(tmp_path / "t.csv", key="t")
    engine.check(db, mrdm.mine(db, min_count=1, max_vars=1), lambda row: (int(row[0]),))


@pytest.mark.parametrize("form", ["{:02}", "{:06}.50", "${:04}", "-{:03}"])
def test_codes_that_the_schema_makes_numbers(engine, form, tmp_path):
    rows = [(at, form.format(1 + at % 13) if at < 20 else "none") for at in range(1, 21)]
    engine.add("t", {"id": "INT", "at": "TEXT"}, rows)
    unit = ', unit = "$"' * ("$" in form)
    file = tmp_path / "s.toml"
    file.write_text(f'[tables.t]\nnamed_by = "id"\ncolumns.at = {{ role = "number"{unit} }}')
    db = mrdm.load(engine.address, key="t", schema=file)
    assert db.count("t(A), t_at_at_least(A,-20)") == 19
    engine.check(db, mrdm.mine(db, min_count=1, max_vars=1), lambda row: (int(row[0]),))


def test_zones_and_compact_dates(engine, tmp_path):
    rows = [
        (at, f"2024-03-{at:02} 23:30:00-02:00", 991200 + at, "ab"[at % 3 % 2])
        for at in range(1, 20)
    ]
    engine.add("t", {"id": "INT", "at": "TIMESTAMPTZ", "day": "INT", "class": "TEXT"}, rows)
    (tmp_path / "s.toml").write_text('[tables.t]\nnamed_by = "id"\ncolumns.day = { role = "date" }')
    db = mrdm.load(engine.address, key="t", class_column="class", schema=tmp_path / "s.toml")
    engine.check(db, mrdm.mine(db, min_count=1, max_vars=1))
    engine.check(db, findings(db))


def test_years_in_two_digits_and_ids_with_exponents(engine):
    rows = [(at, f"15/03/{year:02}") for at, year in enumerate([45, 55, 68, 70, 99, 1], 1)]
    engine.add("t", {"id": "INT", "born": "TEXT"}, rows)
    engine.add("c", {"t_id": "TEXT"}, [("1e+00",), ("2",), ("2",)])
    db = mrdm.load(engine.address, key="t")
    engine.check(db, mrdm.mine(db, min_count=1, max_vars=1))
    with pytest.raises(mrdm.MrdmError, match=r"c\.t_id holds ids such as"):
        mrdm.mine(db, min_count=1, max_vars=2).select().to_sql()


@pytest.mark.parametrize(
    ("kind", "cells"),
    [("TEXT", ["1.0", " 2", "3", "NULL", "03"]), ("REAL", [1.0, 2.0, 2.5]), ("INT", [1, 3, None])],
)
def test_links_between_types(engine, kind, cells):
    engine.add("p", {"id": "TEXT"}, [("1",), ("2",), ("3",), ("4",)])
    engine.add("c", {"p_id": kind}, [(one,) for one in cells])
    db = mrdm.load(engine.address, key="p", links="c.p_id=p.id")
    engine.check(db, mrdm.mine(db, min_count=1, max_vars=2), lambda row: (int(row[0]),))


def test_a_language_on_data_that_is_stored_otherwise(engine, tmp_path):
    rows = [(at, at * 500, "ab"[at % 2]) for at in range(1, 9)]
    first = mrdm.load(
        tables={"t": pd.DataFrame(rows, columns=["id", "n", "c"])}, key="t", class_column="c"
    )
    language = mrdm.mine(first, min_count=1)
    rows = [(at, f"{n:,.2f}", label) for at, n, label in rows] + [(9, "?", "a"), (10, "7", None)]
    engine.add("t", {"id": "INT", "n": "TEXT", "c": "TEXT"}, rows)
    db = mrdm.load(engine.address, schema=language)
    later = mrdm.mine(db, min_count=1, language=language)
    engine.check(db, later)
    engine.check(db, mrdm.discover(db, plain=True, language=language, max_literals=1))
    merged = mrdm.merge([language, later]).select()
    assert engine.run(merged.to_sql(engine.dialect)[:1]) == engine.run(later.select().to_sql()[:1])


@pytest.mark.parametrize(
    "cells",
    [
        ["1.5", "2.5", "3.5", "1,2,3"],
        ["$1.5", "$2.5", "$3.5", "$ -"],
        ["2024-01-15", "2024-02-15", "2024-03-15", "2024-02-30"],
        ["15/01/2024", "16/01/2024", "Mar 15, 2024", "Mar 16, 2024"],
        ["café", "cafe\u0301", "tea", "tea"],
    ],
)
def test_cells_that_sql_would_misread_are_refused(cells, tmp_path):
    (tmp_path / "t.tsv").write_text(
        "id\tx\n" + "".join(f"{at}\t{x}\n" for at, x in enumerate(cells))
    )
    result = mrdm.mine(mrdm.load(tmp_path, key="t"), min_count=1)
    with pytest.raises(mrdm.MrdmError, match=r"t\.x holds"):
        result.select().to_sql()
