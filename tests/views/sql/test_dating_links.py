import pandas as pd

import mrdm
from tests.grounding.derived.shops import shop, with_claims
from tests.views.sql.test_queries import findings

TYPES = {"day": "TIMESTAMP", "paid": "TIMESTAMP"}


def test_rows_that_name_later_rows_are_hidden(engine, recwarn):
    tables = with_claims(shop(0))
    for name in ("sale", "customer", "payment", "coupon", "line", "claim"):
        frame = tables[name].drop(columns=["total", "age", "amount"], errors="ignore")
        rows = [
            [pd.Timestamp(v).to_pydatetime() if v and t in TYPES else v for t, v in row.items()]
            for row in frame.to_dict("records")
        ]
        engine.add(name, {title: TYPES.get(title, "TEXT") for title in frame}, rows)
    database = mrdm.load(engine.address, key="sale", class_column="y", as_of="sale.day")
    assert database.schema.dating_links("coupon")
    for result in (findings(database, 80), mrdm.mine(database, min_count=15, max_vars=3)):
        assert all(any(name in str(one) for one in result) for name in ("coupon", "claim"))
        engine.check(database, result, most=80)
