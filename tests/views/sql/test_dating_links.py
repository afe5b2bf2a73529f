from math import inf

import pandas as pd
import pytest

import mrdm
from tests.grounding.derived.shops import FOLLOWS, load, shop, with_claims, with_returns
from tests.views.sql.test_queries import findings

TYPES = {"day": "TIMESTAMP", "paid": "TIMESTAMP"}
MODES = [
    "sale_customer_id(+sale,-customer)",
    "payment_customer_id(-payment,+customer)",
    "payment_kind(+payment,#kind)",
    "claim_customer_id(-claim,+customer)",
    "claim_line_id(+claim,-line)",
    "sale_follows(+sale,-sale)",
    "sale_returned_since(+sale,#date)",
]
SINCE = """sale_returned_since(X,T) :- sale_returned(X,V), atom(V), V @>= T.
    :- cut_points(sale_returned_since(+sale,#date), ['2025-03-12'])."""


def add(engine, tables):
    for name in sorted(tables.keys() - {"refund"}):
        frame = tables[name].drop(columns=["total", "age", "amount"], errors="ignore")
        rows = [
            [pd.Timestamp(v).to_pydatetime() if v and t in TYPES else v for t, v in row.items()]
            for row in frame.to_dict("records")
        ]
        engine.add(name, {title: TYPES.get(title, "TEXT") for title in frame}, rows)


def test_rows_that_name_later_rows_are_hidden(engine, recwarn):
    add(engine, with_claims(shop(0)))
    database = mrdm.load(engine.address, key="sale", class_column="y", as_of="sale.day")
    assert database.schema.dating_links("coupon")
    for result in (findings(database, 80), mrdm.mine(database, min_count=15, max_vars=3)):
        assert all(any(name in str(one) for one in result) for name in ("coupon", "claim"))
        engine.check(database, result, most=80)


def test_so_are_the_later_dates_of_other_keys(engine, recwarn):
    add(engine, with_returns())
    database = mrdm.load(engine.address, key="sale", class_column="y", **FOLLOWS)
    result = mrdm.mine(database, min_count=4, max_vars=2)
    assert any("sale_returned_since(B" in str(one) for one in result)
    engine.check(database, result, most=80)


@pytest.mark.parametrize(
    ("body", "test"),
    [
        ("sale_customer_id(A,B), payment_customer_id(C,B), payment_kind(C,cash)", "@=<"),
        ("sale_customer_id(A,B), claim_customer_id(C,B), claim_line_id(C,D)", "forall"),
        ("sale_follows(A,B), sale_returned_since(B,'2025-03-12')", "B == A"),
    ],
)
def test_a_learned_theory_selects_the_keys_that_it_counted(engine, recwarn, body, test):
    is_chain = "follows" in body
    tables = with_returns() if is_chain else with_claims(shop(0))
    options = FOLLOWS if is_chain else {"as_of": "sale.day"}
    keys = load(tables, **options).covered(f"sale(A), {body}")
    tables["sale"]["y"] = ["pos" if (one,) in keys else "neg" for one in tables["sale"].sale_id]
    add(engine, tables)
    modes = [f":- modeb(*,{mode})." for mode in MODES if mode.split("(")[0] in body]
    text = f":- modeh(1,sale(+sale)). {' '.join(modes)} {SINCE * is_chain}"
    database = mrdm.load(engine.address, text=text, class_column="y", **options)
    theory = mrdm.learn(database, exact=True, max_vars=4, time_limit=inf)
    # The same clause, as `learn` writes it with a variable more.
    theory = mrdm.Theory(theory.text.replace("sale_follows(A,A)", "sale_follows(A,B), B == A"))
    assert test in str(theory)
    assert sorted(engine.run(theory.to_sql())[0]) == sorted(keys)
    assert mrdm.predict(database, theory).accuracy == 1
