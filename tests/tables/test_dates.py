"""Dates are read as they were meant, or refused."""

import pandas as pd
import pytest

import mrdm
from mrdm.logic.constants import to_python

pytestmark = pytest.mark.filterwarnings("ignore::mrdm.MrdmWarning")


def load(cells, **options):
    return mrdm.load(tables={"t": pd.DataFrame({"date": cells})}, key="t", **options)


def days(database):
    facts = database.program.facts
    return list(map(to_python, facts.spell(facts.table(("t_date", 2)))[:, 1]))


@pytest.mark.parametrize(
    ("cell", "day"),
    [
        ("Monday, January 15, 2024", "2024-01-15"),
        ("Mon, 15 Jan 2024 10:00:00 GMT", "2024-01-15 10:00:00"),
        ("Mon, 15 Jan 2024 10:00:00 +0100", "2024-01-15 09:00:00"),
        ("August 1st, 2024", "2024-08-01"),
        ("3 Sept 2024", "2024-09-03"),
        ("15JAN2024", "2024-01-15"),
        ("15-Jan-24", "2024-01-15"),
        ("03/2024", "2024-03-01"),
        ("2024/03", "2024-03-01"),
        ("2024-Mar", "2024-03-01"),
        ("2024年3月15日", "2024-03-15"),
        ("15JAN2024:08:30:00", "2024-01-15 08:30:00"),
        ("15/Jan/2024:08:30:00 +0100", "2024-01-15 07:30:00"),
        ("15-Jan-24 01.30.00 PM", "2024-01-15 13:30:00"),
        ("Mon Jan 15 08:30:00 2024", "2024-01-15 08:30:00"),
        ("Mon Jan  1 08:30:00 +0100 2024", "2024-01-01 07:30:00"),
        ("January 15, 2024 at 08:30 PM", "2024-01-15 20:30:00"),
    ],
)
def test_spellings(cell, day):
    assert days(load([cell])) == [day]


def test_years_in_two_digits_keep_their_order():
    births = load(["01/15/55", "02/20/68", "03/25/70", "04/25/01"])
    assert days(births) == ["1955-01-15", "1968-02-20", "1970-03-25", "2001-04-25"]
    assert "t.date: years in two digits are read as 1928 to 2027" in births.notes
    assert days(load(["01/15/60"], schema=mrdm.mine(births))) == ["1960-01-15"]
    assert days(load(["15/01/24", "20/02/45"])) == ["2024-01-15", "2045-02-20"]


def test_a_year_that_may_come_first_is_refused():
    with pytest.raises(mrdm.MrdmError, match="may have the year first or last"):
        load([f"24/03/{day:02}" for day in range(1, 29)])


def test_after_iso_dates_new_data_has_no_order_to_go_by():
    result = mrdm.mine(load(["2024-01-15", "2024-02-01", "2024-03-01"]))
    with pytest.warns(mrdm.MrdmWarning, match="2 cells: '01/02/24', '01/02/2024'"):
        assert days(load(["01/02/24", "01/02/2024", "1/15/2024"], schema=result)) == ["2024-01-15"]


def test_the_days_of_excel(tmp_path):
    cells = [45366, 45366.5, 36526]
    assert "Read as numbers, not as dates: t.date. See `mrdm schema`" in load(cells).notes
    (file := tmp_path / "s.toml").write_text('tables.t.columns.date={role="date", dates="excel"}')
    assert days(load(cells, schema=file)) == ["2024-03-15", "2024-03-15 12:00:00", "2000-01-01"]
