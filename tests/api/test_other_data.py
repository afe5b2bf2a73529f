"""A result or a part meets data and questions that it was not made from."""

import pandas as pd
import pytest

import mrdm

KEY = ":- modeh(1, k(+k)). k(1). k(2). "


def loans(**changes):
    loan = {"id": [1, 2, 3, 4], "office": [2, 2, 1, 1], "y": list("aabb")} | changes
    branch = {"region": ["north", "south", "south"], "nr": [2, 1, 3]}
    return {"loan": pd.DataFrame(loan), "branch": pd.DataFrame(branch)}


def load_loans(links="loan.office=branch.nr", **changes):
    return mrdm.load(tables=loans(**changes), key="loan", class_column="y", links=links)


def test_a_link_need_not_be_repeated():
    result = mrdm.mine(load_loans())
    expected = mrdm.features(load_loans(), result).to_frame()
    assert mrdm.features(load_loans(links=()), result).to_frame().equals(expected)
    assert mrdm.features(mrdm.load(tables=loans()), result).classes == list("aabb")


@pytest.mark.parametrize("classes", [["a", None, None, "b"], [None] * 4])
def test_features_keep_the_rows_without_a_class(classes, tmp_path):
    result = mrdm.mine(load_loans())
    with pytest.warns(mrdm.MrdmWarning, match="not mined"):
        table = mrdm.features(load_loans(y=classes), result)
    assert table.to_frame().equals(mrdm.features(load_loans(), result).to_frame())
    assert table.classes == (classes if any(classes) else None)
    table.save(tmp_path / "table.csv")
    assert len(pd.read_csv(tmp_path / "table.csv")) == 4


def test_data_without_the_rules_of_a_result_is_refused():
    facts = KEY + "owns(1, house)."
    result = mrdm.mine(mrdm.load(text=facts + " rich(X) :- owns(X, _). :- modeb(1, rich(+k))."))
    with pytest.raises(mrdm.MrdmError, match="rules for rich/1"):
        mrdm.features(mrdm.load(text=facts), result)


def test_a_mined_query_keeps_its_types_and_its_options():
    modes = ":- modeb(*, has(+k, -car)). :- modeb(*, has(+k, -pet)). "
    database = mrdm.load(text=KEY + modes + "has(1, x). has(1, y). has(2, z).")
    result = mrdm.mine(database, max_vars=3, distinct=True)
    counts = [query.count for query in result]
    assert [database.count(query) for query in result] == counts
    assert [result.support(query).count for query in result] == counts
    with pytest.raises(mrdm.MrdmError, match="which of them must differ"):
        database.count("k(A), has(A,B), has(A,C)", distinct=True)


def test_the_key_as_a_body_literal_does_not_give_away_its_class():
    text = ":- modeh(1, d(+d, #c)). :- modeb(1, d(+d, #c)). :- modeb(1, p(+d)). "
    with pytest.warns(mrdm.MrdmWarning, match="give the class away"):
        result = mrdm.mine(mrdm.load(text=text + "d(1, pos). d(2, neg). p(1)."))
    assert list(map(str, result)) == ["d(A)", "d(A), p(A)"]


def test_a_misspelt_type_is_named():
    text = ":- modeh(1, k(+person)). :- modeb(1, p(+person)). :- modeb(1, q(+persn)). "
    with pytest.warns(mrdm.MrdmWarning, match=r"type persn \(did you mean person\?\)"):
        mrdm.mine(mrdm.load(text=text + "k(1). p(1). q(1)."))


def test_parts_answer_other_thresholds_as_the_whole_does():
    whole = mrdm.load(mrdm.example("tables"), key="loan", class_column="status")
    query = "loan(L), loan_amount_at_least(L, 5000)"
    assert sum(part.count(query) for part in mrdm.split(whole, 2)) == whole.count(query) > 0


def test_a_part_refuses_what_it_cannot_answer():
    modes = ":- modeb(*, e(+k, -k)). :- modeb(1, over(+k, #n)). :- cut_points(over(+k, #n), [2]). "
    whole = mrdm.load(text=KEY + modes + "e(1,2). e(2,3). e(3,4). over(X, N) :- X > N.")
    part = mrdm.split(whole, 2, max_vars=2)[1]
    with pytest.raises(mrdm.MrdmError, match="cut for 2 variables"):
        part.count("k(A), e(A,B), e(B,C)")
    with pytest.raises(mrdm.MrdmError, match="only at its cut points"):
        part.count("k(A), over(A, 0)")


@pytest.mark.filterwarnings("error")
def test_a_part_that_lacks_a_predicate_is_no_cause_for_a_warning():
    parts = mrdm.split(mrdm.load(mrdm.example("family")), 4)
    assert [mrdm.mine(part).keys for part in parts] == [1] * 4
