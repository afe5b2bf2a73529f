import json
import random
import sqlite3

import numpy as np
import pandas as pd
import pytest

import mrdm
from mrdm.api.deriving import derive
from mrdm.discovery.cuts import Cutter
from mrdm.discovery.target import Target
from mrdm.grounding.derived.candidates import Candidates
from mrdm.grounding.derived.language import Builder
from mrdm.grounding.derived.values import DerivedFacts
from mrdm.logic.constants import to_python
from mrdm.logic.language import Language
from mrdm.sklearn import QueryFeatures
from tests.grounding.derived.shops import load, shop

pytestmark = pytest.mark.filterwarnings("ignore:.*are not mined")
BANK = {
    "loan": pd.DataFrame(
        {
            "loan_id": ["a", "b", "c"],
            "day": ["2024-02-29 14:30", "2024-03-03", "2023-12-31"],
            "amount": [10, None, 30],
        }
    ),
    "bill": pd.DataFrame(
        {
            "loan_id": ["a", "a", "a", "b"],
            "kind": ["rent", "rent", "gas", "gas"],
            "due": ["2024-02-01", "2024-02-27", "2024-03-05", "2023-03-03"],
            "amount": [0.1, 0.2, 5, None],
        }
    ),
}


@pytest.mark.parametrize(
    ("literal", "keys"),
    [
        ("no_bill(L)", "c"),
        ("no_bill_with_kind(L,rent)", "bc"),
        ("no_bill_with_kind(L,water)", "abc"),
        ("count_of_bill_at_least(L,3)", "a"),
        ("count_of_bill_below(L,2)", "bc"),
        ("count_of_bill_with_kind(L,gas,1)", "ab"),
        ("sum_of_bill_amount_below(L,1)", "bc"),
        ("sum_of_bill_amount_with_kind(L,rent,0.3)", "a"),
        ("mean_of_bill_amount_with_kind_below(L,rent,0.15)", ""),
        ("mean_of_bill_amount_below(L,2)", "a"),
        ("min_of_bill_amount_at_least(L,0.1)", "a"),
        ("max_of_bill_amount_below(L,5)", ""),
        ("loan_amount_missing(L)", "b"),
        ("bill_loan_id(B,L), bill_amount_missing(B)", "b"),
        ("bill_loan_id(B,L), bill_amount_below(B,0.2)", "a"),
        ("loan_day_before(L,'2024-03-01')", "ac"),
        ("month_of_loan_day(L,12)", "c"),
        ("weekday_of_loan_day_at_least(L,6)", "bc"),
        ("hour_of_loan_day(L,14)", "a"),
        ("max_of_days_since_bill_due(L,366)", "b"),
        ("max_of_days_until_bill_due(L,5)", "a"),
    ],
)
def test_a_query_may_use_any_derived_predicate(literal, keys):
    database = mrdm.load(tables=BANK, key="loan")
    assert "".join(sorted(key for (key,) in database.covered(f"loan(L), {literal}"))) == keys


def test_a_mistyped_name_gets_a_suggestion():
    with pytest.raises(mrdm.MrdmError, match=r"did you mean count_of_bill_at_least\?"):
        mrdm.load(tables=BANK, key="loan").count("loan(L), count_of_bills_at_least(L,2)")


@pytest.mark.parametrize("as_of", [(), "sale.day"])
@pytest.mark.parametrize("seed", range(3))
def test_bulk_values_are_those_of_prolog(seed, as_of):
    database = load(shop(seed), as_of=as_of)
    program, builder = database.program, Builder(database.keys().bias, database.program)
    for one in Candidates(program, database.keys().keys[:, 0]).found:
        if one.table == "sale" and not one.is_cell:
            builder.add_plain(one)
    bias = builder.finish()
    assert len({(one.function, one.part) for one in bias.derivations}) >= 11
    bulk = DerivedFacts(bias.derivations, program)
    prolog = database.checker(Language(bias, 1)).relations.tables
    for mode in bias.modes:
        ours, theirs = (
            {tuple(map(to_python, row)) for row in program.facts.spell(table).tolist()}
            for table in (bulk.tuples(mode), prolog[mode])
        )
        assert ours == theirs, mode


@pytest.mark.filterwarnings("ignore::mrdm.MrdmWarning")
@pytest.mark.parametrize(
    ("table", "title", "cells"),
    [
        ("payment", "amount", [np.inf, -np.inf, 1, 2, 3.5, 7]),
        ("payment", "amount", [1.1e-40, 2e-39, 0, 5e-41]),
        ("payment", "amount", ["lots", 1, 2, 3]),
        ("sale", "day", ["9999-12-31 23:59:59.999999", "0001-01-01", "1969-12-31 23:00"]),
    ],
)
def test_extreme_cells_are_rechecked(table, title, cells):
    tables = shop(1)
    tables[table][title] = cells * (len(tables[table]) // len(cells))
    database = load(tables)
    assert mrdm.verify(database, mrdm.discover(database, top=60, plain=True, max_literals=1))


def test_totals_are_those_of_sql():
    tables = shop(7)
    database, sql = load(tables), sqlite3.connect(":memory:")
    for name, frame in tables.items():
        frame.astype(dict.fromkeys({"fee", "amount"} & {*frame}, float)).to_sql(name, sql)
    rows = "payment p JOIN refund r USING (payment_id) WHERE p.customer_id = s.customer_id"
    for ours, theirs in [("sum", "total"), ("mean", "avg"), ("min", "min"), ("max", "max")]:
        value = f"round((SELECT {theirs}(fee) FROM {rows}), 7)"
        wanted = set(sql.execute(f"SELECT sale_id FROM sale s WHERE {value} < 2.5"))
        assert set(database.covered(f"sale(S), {ours}_of_refund_fee_below(S,2.5)")) == wanted
        assert 0 < len(wanted) < len(tables["sale"])


def test_findings_have_round_cuts_in_both_directions():
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(rng.normal(size=(5000, 8)).round(3)).add_prefix("x")
    hit = (frame.x3 > 0.9) | ((frame.x1 < -0.3) & (frame.x6 > 0.4))
    frame["y"] = np.where(rng.random(len(frame)) < np.where(hit, 0.85, 0.05), "yes", "no")
    database = mrdm.load(tables={"row": frame}, key="row", class_column="y")
    first, second = mrdm.discover(database, top=2, max_literals=2, time_limit=np.inf)
    assert first.literals[1:] == ("row_x3_at_least(A,0.9)",)
    assert set(second.literals[1:]) == {"row_x1_below(A,-0.3)", "row_x6_at_least(A,0.4)"}


@pytest.mark.parametrize("rate", [0.5, 0.02, None])
def test_chance_asks_for_no_cut(rate):
    rng = np.random.default_rng(1)
    for _ in range(300):
        noise = rng.random(500)
        target = Target((noise < rate) * 1.0, ("yes",)) if rate else Target(noise**8)
        assert Cutter(target)(rng.normal(size=500), 1) == []


def test_shuffled_classes_get_the_same_language():
    database = load(shop(3, 150))
    keys, rng = database.keys(), np.random.default_rng(0)
    plain = derive(database, database.bias, keys.keys, []).bias
    for _ in range(10):
        target = Target(rng.permutation(keys.key_classes) * 1.0, ("yes",))
        assert derive(database, database.bias, keys.keys, [target]).bias == plain


@pytest.mark.parametrize("as_of", [(), "sale.day"])
def test_the_class_is_in_no_derivation(as_of):
    tables = shop(1)
    tables["sale"]["y"] = [random.Random(at).random() for at in range(len(tables["sale"]))]
    database = load(tables, as_of=as_of)
    found = Candidates(database.program, database.keys().keys[:, 0]).found
    assert any(one.path and one.end == "sale" for one in found) == bool(as_of)
    assert all(("sale", "y") not in one.columns() for one in found)


def test_a_class_that_is_a_link_is_not_followed():
    database = mrdm.load(tables=shop(1), key="sale", class_column="customer_id")
    assert not any(
        one.path for one in Candidates(database.program, database.keys().keys[:, 0]).found
    )


def test_mine_takes_the_full_language_on_request():
    database = load(shop(4, 30))
    options = {"min_support": 0.7, "max_vars": 1}
    result = mrdm.mine(database, full_language=True, **options)
    assert any("count_of_" in str(one) for one in result)
    assert mrdm.verify(database, result)
    assert not mrdm.mine(database, **options).language.bias.derivations
    in_parts = mrdm.mine(database, full_language=True, partitions=2, **options)
    assert list(map(str, in_parts)) == list(map(str, result))
    with pytest.raises(mrdm.MrdmError, match="inferred from the tables"):
        mrdm.mine(mrdm.load(mrdm.example("family")), full_language=True)


def test_a_fit_is_the_same_whatever_the_other_keys_hold():
    tables, other = lonely(), shop(9, 150)
    sales = tables["sale"]
    is_trained = sales.customer_id.fillna("cu0").str[-1] < "6"

    def fit(tables):
        model = QueryFeatures(load(tables), top=40, time_limit=np.inf)
        model.fit(sales.sale_id[is_trained], sales.y[is_trained])
        return list(model.get_feature_names_out()), model.numbers_, model.result_.language.bias

    before = fit(tables)
    reached = sales.customer_id[is_trained]
    for name, titles in [("sale", ["total", "day"]), ("payment", ["amount", "kind", "paid"])]:
        tables[name] = tables[name].copy()
        is_kept = is_trained if name == "sale" else tables[name].customer_id.isin(reached.dropna())
        tables[name].loc[~is_kept, titles] = other[name].loc[~is_kept, titles]
    assert before[1]
    assert fit(tables) == before


def test_a_feature_may_be_the_number_itself():
    tables = shop(5, 150)
    counts = tables["sale"].customer_id.map(tables["payment"].customer_id.value_counts()).fillna(0)
    keys = tables["sale"].sale_id
    model = QueryFeatures(load(tables), top=10).fit(keys, counts + 0.5)
    names = list(model.get_feature_names_out())
    table = model.transform(keys).toarray()
    assert table.shape == (150, 10)
    assert table[:, names.index("count_of_payment(A,N)")].tolist() == counts.tolist()


def lonely(seed=2):
    """A sale is `yes` if its customer never paid cash."""
    tables = shop(seed, 150)
    payers = tables["payment"].query("kind == 'cash'").customer_id.dropna()
    tables["sale"]["y"] = np.where(tables["sale"].customer_id.isin(payers), "no", "yes")
    return tables


def test_a_stored_finding_is_rechecked_and_exported(cli, tmp_path):
    tables, file = lonely(), tmp_path / "found.jsonl"
    for name, frame in tables.items():
        frame.to_csv(tmp_path / f"{name}.csv", index=False)
    data = sorted(tmp_path.glob("*.csv"))
    options = "--key", "sale", "--class", "y", "--target", "yes", "--max-literals", 1
    assert "no_payment_with_kind(A,cash)" in cli("discover", *data, *options, "-o", file).stdout
    assert "all counts agree" in cli("verify", *data, "--result", file).stdout
    assert "no_payment_with_kind(A,cash) :- " in cli("show", file, "--format", "prolog").stdout
    tables["payment"].replace("cash", "gift").to_csv(tmp_path / "payment.csv", index=False)
    assert cli("verify", *data, "--result", file).exit_code == 1


@pytest.mark.parametrize(
    "fault",
    [
        {"name": "p :- shell(x). q"},
        {"where": ["kind", "a), shell(x), p(b"]},
        {"function": "shell"},
        {"column": "nothing"},
        {"path": [">payment.customer_id=customer.customer_id"]},
        {"decimals": 10**9},
    ],
)
def test_a_stored_derivation_must_fit_the_schema(tmp_path, fault):
    file = tmp_path / "found.jsonl"
    mrdm.discover(load(lonely()), "yes", max_literals=1).save(file)
    first, *rest = file.read_text().splitlines(keepends=True)
    header = json.loads(first)
    next(one for one in header["language"]["derivations"] if "where" in one).update(fault)
    file.write_text("".join([json.dumps(header), "\n", *rest]))
    with pytest.raises(mrdm.MrdmError, match=r"found\.jsonl"):
        mrdm.read_result(file)


def test_a_result_cannot_add_up_the_class():
    tables = shop(0)
    found = mrdm.discover(load(tables), max_literals=1)
    other = mrdm.load(tables=tables, schema=found, class_column="total")
    with pytest.raises(mrdm.MrdmError, match="would give the class away"):
        mrdm.features(other, found)


def test_paths_to_one_table_are_told_apart():
    games = pd.DataFrame({"id": [1, 2], "home_team_id": [1, 2], "away_team_id": [2, 1]})
    players = pd.DataFrame({"id": [1, 2, 3], "team_id": [1, 1, 2]})
    tables = {"game": games, "team": pd.DataFrame({"id": [1, 2]}), "player": players}
    database = mrdm.load(tables=tables, key="game")
    assert database.covered("game(G), count_of_player_via_home_team_id(G,2)") == [(1,)]
    assert database.covered("game(G), count_of_player_via_away_team_id(G,2)") == [(2,)]


@pytest.mark.parametrize(
    ("column", "is_said"),
    [
        (lambda y, rng: np.where(y, "written off", "fine"), True),
        (lambda y, rng: y * 100 + rng.random(len(y)), True),
        (lambda y, rng: np.where(y, rng.random(len(y)), None), True),
        (lambda y, rng: y + rng.normal(size=len(y)) / 2, False),
        (lambda y, rng: [f"street {at // 2 + at % 2 * 7}" for at in range(len(y))], False),
    ],
)
def test_a_column_that_restates_the_class_is_pointed_out(column, is_said, recwarn):
    rng = np.random.default_rng(0)
    y = rng.random(300) < 0.2
    frame = pd.DataFrame({"x": rng.random(300), "note": column(y, rng), "y": y})
    mrdm.discover(mrdm.load(tables={"t": frame}, key="t", class_column="y"), max_literals=1)
    said = [str(one.message) for one in recwarn if "restates" in str(one.message)]
    assert [text.startswith("t.note") for text in said] == [True] * is_said
