import random
import sqlite3
import subprocess

import numpy as np
import pandas as pd
import pytest

import mrdm
from mrdm.grounding.derived.proposals import proposals
from mrdm.logic.facts import fact_lines
from mrdm.sklearn import QueryFeatures, examples
from tests.grounding.derived.shops import FOLLOWS, load, shop, with_claims, with_returns

pytestmark = pytest.mark.filterwarnings("ignore:.*is missing in")
DATES = {"sale": "day", "payment": "paid", "refund": "sent"}
PAID = "sale(S), sale_customer_id(S,C), payment_customer_id(P,C)"


def in_sqlite(tables):
    sql = sqlite3.connect(":memory:")
    for name, frame in tables.items():
        frame.to_sql(name, sql)
    return sql


def with_another_future(tables, date, rng):
    """Later rows are dropped, or get other cells and links, and new ones are added."""
    changed, fresh = dict(tables), shop(rng.random())
    for name, title in DATES.items():
        frame, new = tables[name], fresh[name]
        is_later = frame[title].fillna("") > date
        ids = [*frame.iloc[:, 0][is_later], *(f"new{at}" for at in range(len(new)))]
        new = new[new[title].fillna("") > date].copy()
        new.iloc[:, 0] = ids[: len(new)]
        if name == "payment":  # a coupon has no date, and goes with its payment
            coupons = tables["coupon"]
            is_gone = coupons.payment_id.isin(frame.payment_id[is_later])
            changed["coupon"] = coupons[~is_gone]
        changed[name] = pd.concat([frame[~is_later], new]).sample(frac=1, random_state=0)
    return changed


@pytest.mark.parametrize("as_of", ["sale.day", ()])
@pytest.mark.parametrize("seed", range(4))
def test_rows_after_a_keys_date_never_change_its_features(seed, as_of, recwarn):
    """Without `as_of` they do, which shows that the features could tell."""
    tables, rng = shop(seed), random.Random(seed)
    sales, database = tables["sale"], load(tables, as_of=as_of)
    X, _ = examples(database)
    # A target that goes with the number of payments, so that numbers are among the columns.
    y = sales.customer_id.map(tables["payment"].customer_id.value_counts()).fillna(0)
    chosen = QueryFeatures(database, top=60, max_literals=3, time_limit=np.inf).fit(X, y + 0.5)
    mined = mrdm.mine(database, min_count=12, max_vars=4, connected=True)
    assert chosen.numbers_

    def features(database, keys):
        table = mrdm.features(database, mined, counts=True).to_frame().loc[keys]
        return np.hstack([table, chosen.set_params(database=database).transform(keys).toarray()])

    same = []
    for date in rng.sample(sorted(sales.day.dropna())[5:-15], 3):
        keys = sales.sale_id[sales.day.fillna("") <= date].tolist()
        other = load(with_another_future(tables, date, rng), as_of=as_of)
        same.append(np.array_equal(features(database, keys), features(other, keys)))
    assert same == [bool(as_of)] * 3


@pytest.mark.parametrize("seed", range(3))
def test_literals_see_the_rows_that_sql_does(seed):
    tables = shop(seed)
    sql = in_sqlite(tables)
    database = load(tables, as_of="sale.day")
    ours = database.answers(f"{PAID}, refund_payment_id(R,P)")
    theirs = sql.execute(
        "SELECT sale_id, refund_id FROM sale JOIN payment USING (customer_id) "
        "JOIN refund USING (payment_id) WHERE paid <= day AND sent <= day"
    ).fetchall()
    assert theirs
    assert sorted((one["S"], one["R"]) for one in ours) == sorted(theirs)


def test_a_row_is_hidden_with_the_later_row_that_it_names():
    tables = shop(0)
    sql = in_sqlite(tables)
    database = load(tables, as_of="sale.day")
    known = sql.execute(
        "SELECT sale_id, coupon_id FROM sale JOIN coupon USING (customer_id) "
        "LEFT JOIN payment USING (payment_id) WHERE paid IS NULL OR paid <= day"
    ).fetchall()
    ours = database.answers("sale(S), sale_customer_id(S,C), coupon_customer_id(K,C)")
    assert sorted(
        (one["S"], one["K"].removeprefix("as_of(").split(",")[0]) for one in ours
    ) == sorted(known)
    assert {*database.covered("sale(S), count_of_coupon_at_least(S,1)")} == {
        row[:1] for row in known
    }


def test_also_through_other_rows_without_dates():
    tables = with_claims(shop(0))
    sql = in_sqlite(tables)
    database = load(tables, as_of="sale.day")
    known = sql.execute(
        "SELECT DISTINCT sale_id FROM sale JOIN claim USING (customer_id) "
        "LEFT JOIN line USING (line_id) LEFT JOIN payment USING (payment_id) "
        "WHERE paid IS NULL OR paid <= day"
    ).fetchall()
    for body in ("sale_customer_id(S,C), claim_customer_id(K,C)", "count_of_claim_at_least(S,1)"):
        assert sorted(database.covered(f"sale(S), {body}")) == sorted(known)
        assert len(known) < load(tables).count(f"sale(S), {body}")


def test_a_later_date_of_the_key_itself_gets_a_warning():
    sales = shop(0, 200)["sale"].dropna(subset="day")
    delays = np.arange(len(sales)) % 9
    sales["shipped"] = pd.to_datetime(sales.day) + pd.to_timedelta(delays, "D")
    sales["y"] = delays + np.arange(len(sales)) % 4 > 6
    with pytest.warns(match="rest on sale.shipped, which is mostly after sale.day"):
        mrdm.discover(load({"sale": sales}, as_of="sale.day"), top=1, max_literals=1)


@pytest.mark.parametrize(
    "test", ["sale_returned_since({},'2025-01-01')", "month_of_sale_returned_at_least({},1)"]
)
def test_a_key_sees_the_later_dates_of_no_other_key(test):
    tables = with_returns()
    database, returned = load(tables, **FOLLOWS), tables["sale"].dropna(subset="returned")
    assert database.count(f"sale(A), {test.format('A')}") == len(returned)
    found = database.covered(f"sale(A), sale_follows(A,B), {test.format('B')}")
    assert {key for (key,) in found} == {*returned.query("follows == sale_id").sale_id}
    earlier = {one.column for one in proposals(database.schema, set()) if one.path}
    assert earlier & {"day", "returned"} == {"day"}


def fired(database, body, helpers=""):
    found = mrdm.predict(database, mrdm.Theory(f"sale_y(S,yes) :- {body}.\n{helpers}"))
    return {key for (key,), label in zip(found.keys, found.predicted, strict=True) if label}


@pytest.mark.parametrize(
    ("body", "helpers"),
    [
        ("sale_customer_id(S,C), payment_customer_id(P,C), payment_kind(P,cash)", ""),
        ("sale_customer_id(S,C), aggregate_all(count, call(pays,C), N), N > 0", "{pays}"),
        ("sale_customer_id(S,C), pays(C)", ":- table pays/1. {pays}"),
        ("sale_customer_id(S,C), pays(C)", "pays(C) :- pays(C). {pays}"),
        ("count_of_payment_with_kind_at_least(S,cash,1)", ""),
    ],
)
def test_a_theory_by_hand_sees_no_later_row(body, helpers):
    tables = shop(0)
    cash = tables["payment"].query("kind == 'cash'").dropna(subset=["customer_id", "paid"])
    both = tables["sale"].dropna(subset="day").merge(cash, on="customer_id")
    helpers = helpers.format(pays="pays(C) :- payment_customer_id(P,C), payment_kind(P,cash).")
    known = {*both.query("paid <= day").sale_id}
    assert fired(load(tables, as_of="sale.day"), body, helpers) == known < {*both.sale_id}


@pytest.mark.parametrize(
    "body",
    [
        "sale_customer_id(S,C), claim_customer_id(_,C)",
        "sale_customer_id(S,C), customer_region(C,north)",
        "sale_follows(_,S)",
        "sale_follows(S,B), sale_returned_since(B,'2025-01-01')",
    ],
)
def test_a_theory_sees_what_a_query_does(body):
    database = (
        load(with_returns(), **FOLLOWS)
        if "follows" in body
        else load(with_claims(shop(0)), as_of="sale.day")
    )
    assert fired(database, body) == {key for (key,) in database.covered(f"sale(S), {body}")}


def test_a_result_keeps_its_date(tmp_path):
    tables, file = shop(0), tmp_path / "result.jsonl"
    database = load(tables, as_of="sale.day")
    result = mrdm.mine(database, min_count=15, max_vars=3, connected=True)
    result.save(file)
    assert mrdm.verify(load(tables), file)
    assert not mrdm.verify(database, mrdm.mine(load(tables), min_count=15, max_vars=3), sample=50)
    again = mrdm.mine(database, min_count=15, max_vars=3, connected=True, partitions=2)
    assert [(str(one), one.count) for one in again] == [(str(one), one.count) for one in result]
    parts = mrdm.split(database, 3, max_vars=3)
    assert (
        sum(part.count(PAID) for part in parts) == database.count(PAID) < load(tables).count(PAID)
    )


@pytest.mark.filterwarnings("ignore:.*rest on sale.returned")
@pytest.mark.parametrize(
    ("tables", "options"),
    [(with_claims(shop(1)), {"as_of": "sale.day"}), (with_returns(), FOLLOWS)],
)
def test_exported_clauses_hide_the_same_rows(cli, tmp_path, tables, options):
    database = load(tables, **options)
    result = mrdm.discover(database, top=40, plain=True, max_literals=3, time_limit=np.inf)
    mined = mrdm.mine(database, min_count=8, max_vars=3, connected=True)
    facts = database.program.facts
    (tmp_path / "facts.pl").write_text(
        "".join(fact_lines(one.name, facts.spell(facts.table(one))) for one in facts.predicates)
    )
    for queries in (result, mined):
        queries.save(tmp_path / "result.jsonl")
        shown = cli("show", tmp_path / "result.jsonl", "--format", "prolog", "--keep", "all")
        (tmp_path / "queries.pl").write_text(shown.stdout)
        goal = (
            f"forall(between(1,{len(queries)},N), (I is N-1, "
            "aggregate_all(count, (sale(K), once(mrdm_query(I,K))), C), writeln(C)))"
        )
        command = ["swipl", "-q", "-g", goal, "-t", "halt", "facts.pl", "queries.pl"]
        done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=True)
        assert (done.stderr, [*map(int, done.stdout.split())]) == ("", [q.count for q in queries])


def test_declared_modes_with_ignored_rows_and_their_own_types():
    modes = ":- modeh(1,sale(+s)). :- modeb(*,sale_customer_id(+s,-c)). "
    tables = shop(0)
    database = load(
        tables, as_of="sale.day", text=f"{modes} :- modeb(*,payment_customer_id(_,+c))."
    )
    assert database.count(PAID) == load(tables, as_of="sale.day").count(PAID)


def test_a_rule_that_could_read_the_future_is_refused():
    database = load(shop(0), as_of="sale.day", text="payer(C) :- payment_customer_id(_,C).")
    with pytest.raises(mrdm.MrdmError, match="cannot hide later rows from the rule for payer/1"):
        mrdm.mine(database)


def test_other_dates_of_a_row_are_ignored_and_can_date_it():
    tables = shop(0)
    tables["payment"]["cleared"] = tables["payment"].paid.str.replace("2023", "2025")
    by_default = load(tables, as_of="sale.day")
    assert "payment.cleared (ignored)" in by_default.notes[-1]
    chosen = load(tables, as_of=["sale.day", "payment.cleared"])
    assert chosen.count(PAID) < by_default.count(PAID)


@pytest.mark.parametrize(
    ("as_of", "message"),
    [
        ("payment.paid", "must name the column with the key's date, in sale"),
        ("sale.when", "sale has no column when"),
        (["sale.day", "payment.kind"], "payment.kind has the role category"),
        (["sale.day", "sale.total"], "one column dates sale"),
        ("sale.total", "payment.paid cannot be compared with sale.total"),
    ],
)
def test_a_wrong_column_is_named(as_of, message):
    with pytest.raises(mrdm.MrdmError, match=message):
        load(shop(0), as_of=as_of)


@pytest.mark.parametrize(
    ("layout", "text", "role"),
    [
        ("%y%m%d", None, "date"),
        ("%Y%m%d", None, "date"),
        ("%d%m%y", None, "number"),
        ("%Y%m", None, "number"),
        ("%Y%m%d", "late(S) :- sale_day(S,D), D > 20110101.", "number"),
    ],
)
def test_numbers_that_are_clearly_dates(layout, text, role):
    days = pd.date_range("2010-01-10", "2012-12-31", freq="5D")
    sales = pd.DataFrame({"day": days[days.day >= 10].strftime(layout).astype(int)})
    database = mrdm.load(tables={"sale": sales}, key="sale", text=text)
    assert database.schema.tables["sale"].columns["day"].role == role


def test_most_cards_postdate_their_loans(shared):
    bank = {"key": "loan", "class_column": "status"}
    folder = shared / "data/tables/financial"
    query = "loan(L), loan_account_id(L,A), disp_account_id(D,A), card_disp_id(C,D)"
    assert mrdm.load(folder, **bank).count(query) == 170
    assert mrdm.load(folder, **bank, as_of="loan.date").count(query) == 170 - 134


def test_rows_without_a_date_are_reported():
    with pytest.warns(match=r"is missing in \d+ rows, which (exist for no key|see no dated row)"):
        mrdm.load(tables=shop(0), key="sale", as_of="sale.day")


@pytest.mark.parametrize(("years", "as_of", "warns"), [(1, (), 1), (-1, (), 0), (1, "sale.day", 0)])
def test_a_finding_on_later_rows_gets_a_warning(years, as_of, warns, recwarn):
    tables = shop(2, 150)
    payments = tables["payment"]
    payments["paid"] = pd.to_datetime(payments.paid) + pd.Timedelta(days=365 * years)
    payers = payments.query("kind == 'cash'").customer_id.dropna()
    tables["sale"]["y"] = tables["sale"].customer_id.isin(payers)
    mrdm.discover(load(tables, as_of=as_of), top=1, max_literals=1)
    assert (
        sum("a payment.paid after their sale.day" in str(one.message) for one in recwarn) == warns
    )
