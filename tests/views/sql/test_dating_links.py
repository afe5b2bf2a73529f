import pandas as pd

import mrdm
from tests.grounding.derived.shops import FOLLOWS, shop, with_claims, with_returns
from tests.views.sql.test_queries import findings

TYPES = {"day": "TIMESTAMP", "paid": "TIMESTAMP"}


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
