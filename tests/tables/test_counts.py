"""Thresholds, links and cells against pandas, SQLite and the csv module."""

import csv
import io
import random
import sqlite3
from contextlib import closing
from datetime import datetime, timedelta
from decimal import Decimal

import pandas as pd
import pytest

import mrdm
from mrdm.logic.constants import atom, to_python
from mrdm.logic.schema import Spelling
from mrdm.tables.cells import spell
from mrdm.tables.csvfile import CsvFile

pytestmark = pytest.mark.filterwarnings("ignore::mrdm.MrdmWarning")

NUMBERS = [
    "{:.2f}".format,
    "{:.7E}".format,
    "{:,.2f}".format,
    lambda n: f"{n:,.2f}".translate(str.maketrans(",.", ".,")),
    lambda n: f"${n:,.2f}" if n >= 0 else f"(${-n:,.2f})",
    lambda n: f"{n:,.2f} €".replace(",", " ").replace(".", ","),
]
DATES = [
    "%Y-%m-%dT%H:%M:%S",
    "%d/%m/%Y %H:%M",
    "%m/%d/%y %I:%M %p",
    "%d.%m.%Y",
    "%b %d, %Y",
    "%d-%B-%y",
    "%Y/%m/%d",
    "%Y-%m",
]


def counts(database):
    """For each literal with a cut point, the keys that the search counts."""
    literals, result = {}, mrdm.mine(database, min_count=1, max_vars=1)
    for mode, points in database.bias.cut_points.items():
        for point in points:
            query = f"t(A), {mode.name}(A,{point})"
            literals[mode.name, to_python(point)] = result.support(query).count
    return literals, result


@pytest.mark.parametrize("seed", range(len(DATES)))
def test_thresholds_count_as_pandas_does(seed, tmp_path):
    rng = random.Random(seed)
    numbers = pd.Series([rng.randint(-300_000, 900_000) / 100 for _ in range(60)])
    days = [datetime(2020, 1, 1) + timedelta(minutes=rng.randrange(2_000_000)) for _ in numbers]
    texts = pd.DataFrame(
        {
            "x": numbers.map(NUMBERS[seed % len(NUMBERS)]),
            "d": [day.strftime(DATES[seed]) for day in days],
            "few": [rng.randint(1, 5) for _ in numbers],
        }
    )
    frame = texts.assign(x=numbers, d=pd.to_datetime(texts["d"], format=DATES[seed]))
    for row, stray in enumerate(["NA", "", "see note", "?", "tbd", "n/a", "x1", "x2", "x3"]):
        texts.loc[row, ["x", "d"]], frame.loc[row, ["x", "d"]] = stray, None
    texts.to_csv(tmp_path / "t.csv", index=False)
    database = mrdm.load(tmp_path, key="t")
    found, result = counts(database)
    assert {name for name, _ in found} == {"t_x_at_least", "t_d_since", "t_few_at_least"}
    assert found == {
        (name, point): (frame[name.split("_")[1]] >= point).sum() for name, point in found
    }
    assert counts(mrdm.load(tables={"t": frame}, key="t"))[0] == found
    assert mrdm.verify(database, result, jobs=1)


@pytest.mark.parametrize("seed", range(40))
def test_declared_keys_join_as_sqlite_does(seed, tmp_path):
    rng = random.Random(seed)
    kinds = ["TEXT", "TEXT COLLATE NOCASE", "TEXT COLLATE RTRIM", "INT", "REAL", "NUMERIC", ""]
    values = [1, "1", 1.0, "1.0", "01", 1.1, "1.1", "1.10", "a", "A", "a ", "", "NULL", "NA", b"a"]
    with closing(sqlite3.connect(tmp_path / "t.db")) as db:
        db.executescript(f"""
            CREATE TABLE p (id INTEGER PRIMARY KEY, a {rng.choice(kinds)} UNIQUE, b, UNIQUE (a, b));
            CREATE TABLE c (id INTEGER PRIMARY KEY, x {rng.choice(kinds)} REFERENCES p (a), y,
                            FOREIGN KEY (x, y) REFERENCES p (a, b));
        """)
        for table, size in [("p", 8), ("c", 40)]:
            rows = [(rng.choice([*values, None]), rng.choice([1, 2, None])) for _ in range(size)]
            db.executemany(f"INSERT OR IGNORE INTO {table} VALUES (NULL, ?, ?)", rows)
        db.commit()
        facts = mrdm.load(tmp_path).program.facts
        for name, more in [("c_x", ""), ("c_x_y", " AND p.b = c.y")]:
            pairs = db.execute(f"SELECT c.id, p.id FROM c JOIN p ON p.a = c.x{more}").fetchall()
            ours = dict(facts.spell(facts.table((name, 2))).astype(int).tolist())
            # The number 1 joins both '1' and '1.0', but a row has one parent.
            assert ours.items() <= {*pairs} and ours.keys() == dict(pairs).keys()


@pytest.mark.parametrize("seed", range(5))
def test_inferred_links_count_as_pandas_does(seed, tmp_path):
    rng = random.Random(seed)
    shops = pd.DataFrame({"id": rng.sample(range(50), 20), "big": rng.choices("yn", k=20)})
    sales = pd.DataFrame({"shop_id": rng.choices([*shops["id"], 77, None], k=80)})
    shops.to_csv(tmp_path / "shops.csv", index=False)
    sales.assign(n=1).to_csv(tmp_path / "sale.csv", index=False)
    joined = sales.merge(shops, left_on="shop_id", right_on="id")
    query = "sale(A), sale_shop_id(A,B), shops_big(B,y)"
    assert mrdm.load(tmp_path, key="sale").count(query) == (joined["big"] == "y").sum()


def test_plain_lines_are_split_as_the_csv_module_splits_them(tmp_path):
    rng = random.Random(0)
    cells = ["a", "", " b ", '"c,d"', ' "e"', 'f"g', '"h""i"', '"j\nk"', "é", "\0", "x" * 70, '""']
    for _ in range(300):
        lines = [",".join(rng.choices(cells, k=2)) for _ in range(rng.randint(1, 6))]
        text = "p,q,r\n" + "".join(f"z,{line}" + rng.choice(["\n", "\r\n", "\r"]) for line in lines)
        (tmp_path / "t.csv").write_bytes(text.encode())
        _, *expected = csv.reader(io.StringIO(text, newline=""), skipinitialspace=True)
        file = CsvFile(tmp_path / "t.csv", None, ",", ("p", "q", "r"), 0, 1)
        columns = [[one.values[at] for at in one.codes] for one in file.columns({1: "q", 2: "r"})]
        assert list(map(list, zip(*columns, strict=True))) == [row[1:] for row in expected]


def test_decimals_are_exact_or_reported():
    cells = [Decimal(2**53), Decimal(2**53 + 1), Decimal("0.10"), Decimal("0.1234567890123456789")]
    with pytest.warns(mrdm.MrdmWarning, match=r"rounded: t.n \(1 cell"):
        facts = mrdm.load(tables={"t": pd.DataFrame({"id": range(4), "n": cells})}).program.facts
    found = list(map(to_python, facts.spell(facts.table(("t_n", 2)))[:, 1]))
    assert found == [2**53, 2**53 + 1, 0.1, 0.12345678901234568]


def test_a_link_joins_ids_as_r_writes_them():
    ids = {"c": {"x": ["1e+05", "1.2e+07"] * 2}, "p": {"y": [100_000, 12_000_000]}}
    tables = {name: pd.DataFrame(own) for name, own in ids.items()}
    assert mrdm.load(tables=tables, key="c", links=["c.x=p.y"]).count("c(A), c_x(A,B)") == 4


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (["$ 5.25", "$ -  ", "$ (3.00)"], [5.25, 0, -3]),
        (pd.Series([0.1, 0.2], dtype="float32").astype("category"), [0.1, 0.2]),
        (pd.Series([0.1, 0.2], dtype="float16"), [0.1, 0.2]),
    ],
)
def test_numbers_are_those_that_were_written(cells, expected):
    facts = mrdm.load(tables={"t": pd.DataFrame({"n": cells})}).program.facts
    assert list(map(to_python, facts.spell(facts.table(("t_n", 2)))[:, 1])) == expected


def test_labels_are_spelt_as_atoms_are():
    rng = random.Random(0)
    labels = sorted({"".join(rng.choices("aZ7é'\\ =_Éƻ", k=3)).strip() + "x" for _ in range(900)})
    assert spell(labels, Spelling()).constants == list(map(atom, labels))
