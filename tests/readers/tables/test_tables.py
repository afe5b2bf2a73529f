import csv
import random
import sqlite3
import warnings
from contextlib import closing

import numpy as np
import pandas as pd
import pytest

import mrdm
from mrdm import MrdmError, MrdmWarning
from mrdm.logic.constants import to_python

pytestmark = pytest.mark.filterwarnings("error::mrdm.MrdmWarning")

CLEAN = "id,name,amount\n1,Zoë Li,1200.5\n2,bob,7\n"
FACTS = {
    "t(1)",
    "t(2)",
    "t_name(1,'Zoë Li')",
    "t_name(2,bob)",
    "t_amount(1,1200.5)",
    "t_amount(2,7)",
}


def facts_of(database):
    facts = database.program.facts
    return {
        f"{one.name}({','.join(row)})"
        for one in facts.predicates
        for row in facts.spell(facts.table(one)).tolist()
    }


def found(database):
    return {(str(one), one.count, *one.classes.values()) for one in mrdm.mine(database, max_vars=3)}


@pytest.fixture
def load_csv(tmp_path):
    def load(options=(), **texts):
        for name, text in texts.items():
            (tmp_path / f"{name}.csv").write_bytes(text.encode())
        return mrdm.load(tmp_path, **dict(options))

    return load


@pytest.fixture
def load_sql(tmp_path):
    def load(script, **options):
        with closing(sqlite3.connect(tmp_path / "a #1?.db")) as connection:
            connection.executescript(script)
        return mrdm.load(tmp_path, **options)

    return load


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        "\ufeff" + CLEAN.replace("\n", "\r\n"),
        "\n" + CLEAN.replace("\n", "\n\n,,\n"),
        CLEAN.replace(",", "\t"),
        CLEAN.replace(",", " , ").replace("ë ", "e\u0308\xa0"),
        CLEAN.replace("\n", ",\n"),
        "Sales\n" + CLEAN,
        "Sales,,\n" + CLEAN,
        "Sales, 2024\n\n" + CLEAN,
        "sep=;\nid;name;amount\n1;Zoë Li;1.200,50\n2;bob;7,00\n",
        '"id","name","amount"\n"1","Zoë Li","$1,200.50"\nid,name,amount\n"2","bob","$7"',
        CLEAN.replace("amount\n", "amount\ninteger,varchar,float\nprimary key,,\n"),
        CLEAN.replace("amount\n", "amount\ninteger,varchar,float\n,,\n"),
    ],
)
def test_files_as_people_save_them(load_csv, text):
    assert facts_of(load_csv(t=text)) == FACTS


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "is empty"),
        (CLEAN + "3,cy\n", "t.csv:4: 2 cells, but the header has 3"),
        (CLEAN + "3,cy,1,5\n", "t.csv:4: 4 cells"),
        (CLEAN + '3,"cy,1\n', "check the quotes"),
        (CLEAN + "Total,,1207.5\n", "looks like a sum"),
        ("1,ann,5\n2,bob,7\n", "looks like data"),
        ("id,a,a\n1,2,3\n", "two columns called 'a'"),
        ("id;x\n1;1.234\n", "column x: 1.234 may have decimals or thousands"),
        ('id,x\n1,"1,234"\n', "decimals or thousands"),
        ("id;x\n1;1.5\n2;2,5\n", "decimal mark"),
        ('id,pay,skills\n1,"52,000","1,2"\n2,"61,000",3\n', "decimals or thousands"),
        ("id;weight;size\n1;1.200;2.1\n2;950;3.5\n", "decimals or thousands"),
        ("Customer report,March 2024\nname,kind\nann,x\nbob,y\n", "looks like a title"),
        ("ann,red,yes\nbob,red,no\ncy,blue,yes\ndi,blue,no\n", "'red' recurs below it"),
    ],
)
def test_what_is_ambiguous_is_refused_with_its_cause(load_csv, text, cause):
    with pytest.raises(MrdmError, match=cause):
        load_csv({"key": "t"}, t=text)


def test_missing_values_codes_and_strays(load_csv):
    assert facts_of(load_csv(t="id,n,s\n1,?,?\n2,,NULL\n3,5,007\n")) == {
        *("t(1)", "t(2)", "t(3)", "t_n(3,5)", "t_s(1,'?')", "t_s(3,'007')")
    }
    with pytest.warns(MrdmWarning, match=r"no numbers .*t.n \(1 cell: 'ten'\)"):
        load_csv(t="id,n\n1,1\n2,2\n3,ten\n")


def test_links_need_the_name_of_an_id(load_csv):
    tables = {
        "customers": "id,date\n1,5\n2,6\n",
        "sale": "id,customer_id,date,shop\n1,2,5,7\n2,2,6,7\n",
        "day": "date,weather\n5,wet\n6,dry\n",
        "store": "a1,town\n7,ely\n",
    }
    _, links, *_, unreached, _ = load_csv({"key": "sale"}, **tables).notes
    assert links == "Links: sale.customer_id=customers.id"
    assert unreached.startswith("Not reached from the key: day, store;")
    for link in ("sale.shop=store.a1", "Store.A1=sale.shop"):
        assert "sale.shop=store.a1" in load_csv({"links": link}).notes[1]
    for link, cause in [("sale", "takes TABLE"), ("sale.x=store.a1", "sale has no column x")]:
        with pytest.raises(MrdmError, match=cause):
            load_csv({"links": link})


def test_broken_ids_are_reported(load_csv):
    with pytest.warns(MrdmWarning, match=r"no row .*b.a_id=a.a_id \(1 of 2, such as '9'"):
        assert "b_a_id(2,9)" not in facts_of(load_csv(a="a_id\n1\n", b="id,a_id\n1,1\n2,9\n"))
    with pytest.warns(MrdmWarning, match="a_id has a value twice"):
        load_csv(a="a_id\n1\n1\n")


def test_sqlite_uses_its_foreign_keys_and_leaves_no_file(load_sql, tmp_path):
    database = load_sql("""
        PRAGMA journal_mode = WAL;
        CREATE TABLE "a""b" (x, y, code UNIQUE, PRIMARY KEY (x, y));
        CREATE TABLE c (id INTEGER PRIMARY KEY, p, q, r REFERENCES "A""B" (code), v,
                        FOREIGN KEY (p, q) REFERENCES "a""b");
        CREATE VIEW endless AS WITH RECURSIVE n(i) AS (SELECT 1 UNION SELECT i + 1 FROM n)
            SELECT i FROM n;
        INSERT INTO "a""b" VALUES (1, 1, 'k'), (1, 2, 'm');
        INSERT INTO c VALUES (7, 1, 2, 'k', x'ff'), (8, NULL, 1, NULL, NULL);
    """)
    own = {fact for fact in facts_of(database) if fact.startswith("c_")}
    assert own == {"c_p_q(7,2)", "c_r(7,1)", "c_v(7,xff)", "c_p(7,1)", "c_q(7,2)", "c_q(8,1)"}
    assert "skipped the views and virtual tables endless" in database.notes[0]
    assert len(list(tmp_path.iterdir())) == 1


def test_a_file_that_is_not_sqlite(tmp_path):
    (tmp_path / "x.db").write_text("p(a). " * 50)
    with pytest.raises(MrdmError, match="as SQLite: file is not a database"):
        mrdm.load(tmp_path / "x.db")


def test_data_frames_of_any_type():
    frame = pd.DataFrame(
        {
            "n": [3, None],
            "small": np.array([0.1, np.nan], np.float32),
            "ok": [True, None],
            "day": pd.to_datetime(["2024-03-01", None]),
            7: pd.Categorical(["a", None]),
        },
        index=pd.Index(["x", "y"], name="id"),
    )
    assert facts_of(mrdm.load(tables={"t": frame})) == {
        *("t(x)", "t(y)", "t_n(x,3)", "t_small(x,0.1)", "t_ok(x,true)", "t_7(x,a)"),
        "t_day(x,'2024-03-01')",
    }
    with pytest.raises(MrdmError, match="several values"):
        mrdm.load(tables={"t": pd.DataFrame({"a": [[1]]})})


def test_any_text_survives_csv(tmp_path):
    rng = random.Random(0)
    cells = ["x" + "".join(rng.choices("a'\"\\,;\t\n=%é ", k=6)) + "x" for _ in range(60)]
    with (tmp_path / "t.csv").open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([("id", "text"), *enumerate(cells)])
    facts = mrdm.load(tmp_path).program.facts
    assert list(map(to_python, facts.spell(facts.table(facts.predicates[1])[:, 1]))) == cells


@pytest.mark.parametrize("name", ["table", "2024 Sales", "atom", "número", "is", "%", "it's", "="])
def test_any_name_is_valid_prolog(name):
    rows = {"id": range(20), "length": np.arange(20) * 1.5, "A b": ["u", "v"] * 10}
    tables = {name: pd.DataFrame(rows | {"a_b": ["u"] * 5 + ["w"] * 15, ":-": [1, 2] * 10})}
    database = mrdm.load(tables=tables, key=name, class_column=":-")
    result = mrdm.mine(database)
    assert len(database.bias.modes) == 3
    assert mrdm.verify(database, result)
    assert found(mrdm.load(tables=tables, text=database.mode_file())) == found(database)


def test_one_database_in_four_forms(examples, tmp_path):
    options = {"key": "loan", "class_column": "status"}
    frames = {path.stem: pd.read_csv(path) for path in (examples / "tables").glob("*.csv")}
    with closing(sqlite3.connect(tmp_path / "bank.sqlite")) as connection:
        for name, frame in frames.items():
            frame.to_sql(name, connection, index=False)
    frames["payment"].insert(0, "payment_id", [f"p{at}" for at in range(len(frames["payment"]))])
    facts = {name: list(frame[f"{name}_id"]) for name, frame in frames.items()}
    for name, frame in frames.items():
        for title in frame.columns[1:]:
            facts[f"{name}_{title}"] = list(zip(facts[name], frame[title].tolist(), strict=True))

    expected = found(mrdm.load(examples / "tables", **options))
    assert ("loan(A), loan_amount_at_least(A,4100)", 18, 7, 11) in expected
    assert found(mrdm.load(tmp_path, **options)) == expected
    assert found(mrdm.load(tables=frames, **options)) == expected
    modes = mrdm.load(tables=frames, **options).mode_file()
    assert found(mrdm.load(facts=facts, text=modes)) == expected


def test_cells_that_are_nearly_alike_stay_apart(load_csv):
    texts = ["a", "a\0", "a\1", *("b" * size for size in range(62, 67)), "é" * 32, "é" * 31]
    numerals = ["0", "-0", "00", "-", "-5", "5-", "9" * 100, "9" * 101, "\u0663"]
    rows = list(enumerate([*texts, *numerals] * 2))
    database = load_csv(t="id,v\n" + "".join(f"{row},{cell}\n" for row, cell in rows))
    facts = database.program.facts
    cells = facts.spell(facts.table(facts.predicates[-1]))[:, 1]
    wholes = {"0", "-5", "9" * 100}
    assert list(map(to_python, cells)) == [int(v) if v in wholes else v for _, v in rows]


def test_a_version_is_not_a_number(load_csv):
    facts = facts_of(load_csv(t="id,version,price\n1,3.1,2.50\n2,3.10,2.25\n"))
    assert {"t_version(1,3.1)", "t_version(2,'3.10')", "t_price(1,2.5)"} <= facts


@pytest.mark.parametrize("other", ["3.1", "3.9"])
def test_versions_are_shown_as_written(load_csv, other):
    expected = {f"t_python(1,{other})", "t_python(2,'3.10')"}
    assert expected <= facts_of(load_csv(t=f"id,python\n1,{other}\n2,3.10\n"))
    frame = pd.DataFrame({"id": [1, 2], "python": [other, "3.10"]})
    assert expected <= facts_of(mrdm.load(tables={"t": frame}))


def test_declared_keys_that_look_like_one_number(load_sql):
    database = load_sql("""
        CREATE TABLE part (id PRIMARY KEY, section TEXT UNIQUE);
        CREATE TABLE note (id PRIMARY KEY, place TEXT REFERENCES part (section));
        INSERT INTO part VALUES (1, '1.1'), (2, '1.10'); INSERT INTO note VALUES (7, '1.10');
    """)
    assert "note_place(7,2)" in facts_of(database)


def test_a_ticked_box_holds_the_name_of_its_column(load_csv):
    assert "t_tea(2,tea)" in facts_of(load_csv(t="id,tea,milk\n1,,milk\n2,tea,\n3,tea,milk\n"))


@pytest.mark.parametrize("column", ["status", "amount"])
def test_another_result_cannot_bring_the_class_in(column):
    without = mrdm.mine(mrdm.load(mrdm.example("tables"), key="loan"), max_vars=2)
    with warnings.catch_warnings(action="ignore"):  # amounts are poor classes
        database = mrdm.load(mrdm.example("tables"), key="loan", class_column=column)
    with pytest.raises(MrdmError, match=f"loan_{column}.* would give the class away"):
        mrdm.mine(database, language=without)
    with pytest.raises(MrdmError, match="would give the class away"):
        mrdm.features(database, without)


def test_a_lone_data_frame():
    with pytest.raises(MrdmError, match="takes a dict"):
        mrdm.load(tables=pd.DataFrame({"a": [1, 2]}), key="a")


@pytest.mark.parametrize("slip", ["Paid", "paid.", "\uff50aid"])
def test_labels_that_look_alike(load_csv, slip):
    with pytest.warns(MrdmWarning, match=f"look alike .*'paid' and '{slip}'"):
        load_csv(t=f"id,status\n1,paid\n2,{slip}\n")


def test_digits_of_full_width(load_csv):
    assert "t_size(1,41)" in facts_of(load_csv(t="id,size\n1,\uff14\uff11\n2,7\n"))
