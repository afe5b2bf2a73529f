"""Exported SQL against mrdm's own counts, on three databases."""

import random
import sqlite3
from contextlib import closing
from datetime import datetime, timedelta
from decimal import Decimal
from itertools import chain
from math import inf

import numpy as np
import pandas as pd
import pytest
import sqlglot

import mrdm
from mrdm.grounding.derived.candidates import Candidates
from mrdm.logic.derivations import Number
from tests.views.sql.engines import quoted

pytestmark = pytest.mark.filterwarnings("ignore::mrdm.MrdmWarning")

SHOP, ORDER, LINE = 'Sh"op; --', "order", "línea\n%s ?"
LABELS = ["it's", "It's", "a\\b", "x\n-- y", '\'); DROP TABLE "order"; --', "50%", " padded "]


def fill(engine, seed):
    """Shops have a composite key, orders refer to each other, and lines have no id and repeat."""
    rng = random.Random(seed)

    def some(values):
        return None if rng.random() < 0.15 else rng.choice(values)

    def moment():
        return some([datetime(2024, 1, 1) + timedelta(hours=rng.randrange(0, 3000, 6))])

    shops = [(region, no) for region in ("n", "N", "s'") for no in (1, 2)]
    text = "TEXT COLLATE NOCASE" if engine.dialect == "sqlite" else "TEXT"
    engine.add(
        SHOP,
        {"re gion": "TEXT", "no": "INT", "A": text, "size": "REAL"},
        [(*shop, some(LABELS[:3]), some([0.7, 1.1, 2.5])) for shop in shops],
        'PRIMARY KEY ("re gion", no)',
    )
    types = {"id": "INT PRIMARY KEY", "r": "TEXT", "n": "INT", "parent_order_id": "INT"}
    types |= {"select": text, "at": "TIMESTAMP", "paid": "BOOLEAN", "group": "TEXT"}
    rows = [
        (
            *(at, *(some(shops) or (None, 1)), some(range(1, 25)), some(LABELS), moment()),
            *(some([True, False]), some(["good", "bad"])),
        )
        for at in range(1, 25)
    ]
    engine.add(ORDER, types, rows, f"FOREIGN KEY (r, n) REFERENCES {quoted(SHOP)}")
    prices = [Decimal(rng.randrange(-200, 2000)) / 100 for _ in range(20)]
    rows = [(some(range(1, 22)), some(prices), some(LABELS[2:5]), moment()) for _ in range(50)]
    types = {
        "of": 'INT REFERENCES "order"',
        "€": "NUMERIC(8, 2)",
        "kind": text,
        "sent": "TIMESTAMP",
    }
    engine.add(LINE, types, rows + rows[:9])


def load(engine, **options):
    link = "order.parent_order_id=order.id"
    return mrdm.load(
        engine.address, links=link, **{"key": ORDER, "class_column": "group"} | options
    )


def findings(db, top=120, **options):
    limits = {"max_literals": 1, "max_vars": 1, "time_limit": inf, "jobs": 1} | options
    return mrdm.discover(db, plain=True, top=top, **limits)


@pytest.mark.parametrize(("seed", "distinct"), [(0, False), (1, True)])
def test_closed_queries(engine, seed, distinct, tmp_path):
    fill(engine, seed)
    db = load(engine, bins=2)
    result = mrdm.mine(db, min_count=5, max_vars=3, distinct=distinct, jobs=1)
    result.save(tmp_path / "r.jsonl")
    result = mrdm.read_result(tmp_path / "r.jsonl")
    assert result.select()[:3].to_sql() == result.select()[:3].to_sql(engine.dialect)
    engine.check(db, result, most=120)


@pytest.mark.parametrize("target", ["good", "bad"])
def test_derived_predicates(engine, target):
    fill(engine, 2)
    db = load(engine)
    found = findings(db, 400, target=target)
    for part in ("no_", "count_of", "sum_of", "mean_of", "max_of", "_missing", "weekday", "days_"):
        assert any(part in str(one) for one in found), part
    engine.check(db, found)
    engine.check(db, findings(db, 40, target=target, max_literals=3, max_vars=2))


@pytest.mark.parametrize("distinct", [False, True])
def test_as_of(engine, distinct):
    fill(engine, 4)
    db = load(engine, as_of="order.at", bins=2)
    engine.check(db, mrdm.mine(db, min_count=3, max_vars=3, distinct=distinct, jobs=1), most=80)
    if distinct:
        engine.check(db, findings(db, 150))


def test_as_of_hides_the_lines_of_later_orders(engine):
    rng = random.Random(0)
    days = [None, *(f"2024-0{month}-15" for month in range(1, 6))]
    rows = [(at, rng.choice(days), rng.choice("ab")) for at in range(20)]
    engine.add("product", {"id": "INT", "day": "DATE", "c": "TEXT"}, rows)
    engine.add("sale", {"id": "INT", "day": "DATE"}, [(at, days[at % 6]) for at in range(12)])
    rows = [[rng.choice([None, *range(size)]) for size in (20, 12, 4)] for _ in range(70)]
    engine.add("line", {"product_id": "INT", "sale_id": "INT", "amount": "INT"}, rows)
    db = mrdm.load(engine.address, key="product", class_column="c", as_of="product.day")
    assert db.schema.dating_links("line")
    engine.check(db, mrdm.mine(db, min_count=2, max_vars=3, jobs=1), most=50)
    engine.check(db, findings(db, 50))


@pytest.mark.parametrize("options", [{"distinct": True}, {"target": "paid", "exact": True}])
def test_a_theory_selects_the_keys_that_it_predicts(engine, options, cli, examples, tmp_path):
    for path in (examples / "tables").glob("*.csv"):
        frame = pd.read_csv(path)
        types = {
            title: "INT" if kind == "int64" else "TEXT" for title, kind in frame.dtypes.items()
        }
        engine.add(path.stem, types, frame.to_numpy().tolist())
    db = mrdm.load(engine.address, key="loan", class_column="status")
    theory = mrdm.learn(db, max_literals=2, max_vars=2, time_limit=inf, jobs=1, **options)
    theory.save(tmp_path / "t.pl")
    assert cli("show", tmp_path / "t.pl", "--format", "sql").stdout == "\n".join(theory.to_sql())
    selected, predictions = (
        engine.run(theory.to_sql()),
        mrdm.predict(db, theory).to_frame().set_index("loan"),
    )
    assert len(theory.clauses) > 0
    for clause, rows in zip(theory.clauses, selected, strict=False):
        assert len(rows) == sum(clause.covered.values())
        assert {*predictions.loc[[key for (key,) in rows], "predicted"]} == {clause.label}
    if theory.head.has_class:
        assert len({*chain(*selected)}) == sum(map(len, selected)) == db.count("loan(A)")


def test_the_columns_of_the_transformer(engine):
    from mrdm.sklearn import QueryFeatures, examples

    fill(engine, 6)
    db = load(engine, as_of="order.at")
    keys, classes = examples(db)
    model = QueryFeatures(db, top=10, max_literals=1, max_vars=1, time_limit=inf, jobs=1)
    model.fit(keys, classes)
    offered = Candidates(db.program, db.program.rows[ORDER]).numbers
    model.numbers_ = [Number(one, -1.5) for one in offered]
    assert {one.part for one in offered} >= {"month", "weekday", "hour", "days_since"}
    expected = model.transform(keys).toarray()
    rows = {key: cells for key, *cells in engine.run([model.to_sql()])[0]}
    assert np.array([rows[key] for (key,) in keys], float) == pytest.approx(expected, rel=1e-12)


def test_an_edited_theory(examples):
    db = mrdm.load(examples / "tables", key="loan", class_column="status")
    text = mrdm.learn(db, max_literals=2, max_vars=1, time_limit=inf, jobs=1).text

    def edited(old, new):
        assert old in text
        return mrdm.Theory(text.replace(old, new, 1)).to_sql()[0]

    assert ">= 7" in edited("at_least(A,4100)", "at_least(A,7)")
    assert "< 4100" in edited("V >= T", "V < T")
    others = "loan_account_id(A,B), loan_account_id(C,B), C \\== A, !"
    assert 'B."loan_id"' not in edited("!", others)
    assert '(C."loan_id" <> A."loan_id")' in edited("!", others)
    with pytest.raises(mrdm.MrdmError, match="no_payment_with_purpose/2 is defined by a Prolog"):
        edited("\\+ (", "(")
    with pytest.raises(mrdm.MrdmError, match=">/2 is of Prolog"):
        edited("!", "loan_amount(A,V), V > 3, !")


def test_an_infinite_total_is_missing(engine):
    engine.add("p", {"id": "INT", "c": "TEXT"}, [(at, "ab"[at > 4]) for at in range(9)])
    rows = [(at % 9, at % 9 + at / 4) for at in range(18)]
    engine.add("c", {"p_id": "INT", "x": "DOUBLE PRECISION"}, rows)
    with engine.connected() as connection:
        endless = "9e999" if engine.dialect == "sqlite" else "'inf'"
        connection.execute(f"INSERT INTO c VALUES (7, {endless})")
    db = mrdm.load(engine.address, key="p", class_column="c")
    found = findings(db, target="b")
    assert any("sum_of" in str(one) for one in found)
    engine.check(db, found)


def test_keys_without_an_id(engine):
    fill(engine, 3)
    db = load(engine, key=SHOP, class_column=None)
    order = " ORDER BY 1, 2" * (engine.dialect == "postgres")
    shops = [row[:2] for row in engine.run([f"SELECT * FROM {quoted(SHOP)}{order};\n"])[0]]
    result = mrdm.mine(db, min_count=3, max_vars=3, distinct=True, jobs=1)
    engine.check(db, result, lambda row: (shops.index(row) + 1,))
    db = load(engine, key=LINE, class_column="kind")
    found = findings(db, 30, max_literals=2, max_vars=2)
    selected = engine.run(found.select().to_sql())
    assert [(len(rows), len(rows[0])) for rows in selected] == [(one.count, 3) for one in found]


@pytest.mark.parametrize("distinct", [False, True])
def test_declared_modes(engine, distinct):
    engine.add(
        "p", {"id": "TEXT", "town": "TEXT"}, [("a", "x"), ("b", "y"), ("c", None), ("d", "x")]
    )
    visits = [("a", "x"), ("a", "y"), ("b", " y"), ("c", ""), ("d", "z"), (None, "x"), ("e", "y")]
    engine.add("v", {"p_id": "TEXT", "town": "TEXT"}, visits)
    modes = """
        :- modeh(1, p(+p)).  :- modeb(*, p_town(+p,-town)).  :- modeb(*, v_town(-v,+town)).
        :- modeb(*, v_town(+v,-town)).  :- modeb(*, v_p_id(-v,+p)).  :- modeb(*, v_p_id(+v,#p)).
        :- modeb(*, v_p_id(_,+p)).  :- modeb(*, p_town(+p,_)).
    """
    db = mrdm.load(engine.address, text=modes)
    result = mrdm.mine(db, min_count=1, max_vars=4, distinct=distinct, jobs=1)
    engine.check(db, result, counts=False)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (
            "big(L) :- loan_amount(L,A), A > 5000. :- modeb(1, big(+loan)).",
            "big/1 is defined by a Prolog rule",
        ),
        (
            "loan_duration(L,0) :- loan(L). :- modeb(1, loan_duration(+loan,#n)).",
            "loan_duration/2 is defined by",
        ),
        ("loan_duration(l1,0). :- modeb(1, loan_duration(+loan,#n)).", "adds to loan.duration"),
        ("chosen(l1). chosen(l2). :- keys(chosen/1).", "chooses the table's rows"),
        ("watched(l1). :- modeb(1, watched(+loan)).", "watched/1 is of Prolog"),
        ("mark(l1,a). mark(l2,b). :- keys(mark/2).", "the classes are of Prolog"),
    ],
)
def test_what_rests_on_prolog_is_refused_by_name(text, cause, examples):
    db = mrdm.load(examples / "tables", text=f":- modeh(1, loan(+loan)). {text}")
    with pytest.raises(mrdm.MrdmError, match=cause):
        mrdm.mine(db, min_count=1, max_vars=1).select().to_sql()


def test_the_command_line(cli, examples, tmp_path):
    result, data = tmp_path / "r.jsonl", examples / "tables"
    cli("mine", examples / "family", "-o", result)
    done = cli("show", result, "--format", "sql")
    assert (done.exit_code, done.stdout) == (2, "")
    assert "keys that are the rows of a table" in done.stderr
    cli("mine", data, "--key", "loan", "--max-vars", 2, "-o", result)
    assert "not nosql" in cli("show", result, "--format", "sql", "--dialect", "nosql").stderr
    assert cli("show", result, "--dialect", "sqlite").exit_code == 2
    done = cli("show", result, "--format", "sql", "--dialect", "mysql", "--top", 3)
    assert "untested" in done.stderr
    assert "`loan`" in done.stdout
    assert len([*filter(None, sqlglot.parse(done.stdout, "mysql"))]) == 3


def test_chinook(engine, shared):
    kinds = {"NVARCHAR": "VARCHAR", "DATETIME": "TIMESTAMP"}
    original = shared / "data/tables/chinook.sqlite"
    with closing(sqlite3.connect(f"{original.as_uri()}?immutable=1", uri=True)) as source:
        for (name,) in source.execute("SELECT name FROM sqlite_master WHERE type = 'table'"):
            columns = source.execute("SELECT name, type FROM pragma_table_info(?)", [name])
            types = {title: kinds.get(kind[:8], kind) for title, kind in columns}
            engine.add(name, types, source.execute(f"SELECT * FROM {name}"))
    with engine.connected() as connection:
        connection.execute("ANALYZE")
    db = mrdm.load(original, key="Customer", class_column="Country")
    engine.check(db, findings(db, 40, target="USA", max_literals=2, max_vars=2))
    db = mrdm.load(engine.address, key="Invoice")
    engine.check(db, mrdm.mine(db, min_support=0.25, max_vars=3, distinct=True, jobs=1), most=30)
