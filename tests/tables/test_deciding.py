"""The roles and links that are inferred."""

import sqlite3
from contextlib import closing

import pandas as pd
import pytest

import mrdm

pytestmark = pytest.mark.filterwarnings("ignore::mrdm.MrdmWarning")


def schema_of(**tables):
    return mrdm.load(tables={name: pd.DataFrame(own) for name, own in tables.items()}).schema


@pytest.mark.parametrize(
    ("title", "cells", "role"),
    [
        ("salary", [30000, 31111, 52000], "number"),
        ("stars", [1, 2, 3] * 9 + ["a", "b", "c", "d"], "number"),
        ("zip", [10001, 10001, 94105], "category"),
        ("place", ["02134", "10001", "10001"], "category"),
        ("phone", [5550101, 5550102, 5550199], "id"),
        ("build", ["1.2.10", "1.2.10", "1.3.11"], "category"),
        ("seen", ["2024-03-01T10:00:00+02:00", "2024-03-01 09:00Z", "never"], "date"),
        ("MaxBid", [10, 20, 35], "number"),
        ("cases_covid", [10, 20, 35], "number"),
        ("userid", [10, 20, 35], "id"),
        ("preco", ["R$ 5,50", "R$ 1.200,00", "R$ -"], "number"),
        ("season", ["2008-09", "2009-10", "2019-20"] * 2, "category"),
        ("month", ["2008-08", "2008-09", "2008-10"], "date"),
        ("season", ["2008/09", "2009/10", "2019/20"] * 2, "category"),
        ("paid", ["0000-00-00"] * 9 + ["2024-01-15", "2024-02-01"], "date"),
        ("name", ["Ann", "Bo", "May"], "text"),
    ],
)
def test_roles(title, cells, role):
    schema = schema_of(salaries={"k": ["k"] * len(cells), title: cells})
    assert schema.tables["salaries"].columns[title].role == role


@pytest.mark.parametrize(
    ("tables", "links"),
    [
        (
            {
                "customer": {"c_custkey": [1, 2], "c_name": ["a", "b"]},
                "orders": {"o_orderkey": [1, 2, 3], "o_custkey": [1, 1, 2]},
            },
            "orders.o_custkey=customer.c_custkey",
        ),
        (
            {
                "part": {"p_partkey": [1, 2], "p_size": [1, 2]},
                "partsupp": {"ps_partkey": [1, 1], "ps_cost": [1, 2]},
            },
            "partsupp.ps_partkey=part.p_partkey",
        ),
        (
            {"planes": {"tailnum": ["a", "b"]}, "f": {"tailnum": ["a", "a"]}},
            "f.tailnum=planes.tailnum",
        ),
        ({"teams": {"id": [1, 2]}, "g": {"home_team_id": [1, 1]}}, "g.home_team_id=teams.id"),
        ({"node": {"id": [1, 2], "parent_id": [None, 1]}}, "node.parent_id=node.id"),
        ({"tbl_user": {"id": [1, 2]}, "g": {"user_id": [1, 1]}}, "g.user_id=tbl_user.id"),
        ({"people": {"id": [1, 2]}, "g": {"person_id": [1, 1]}}, "g.person_id=people.id"),
        ({"menu": {"price": [10, 20]}, "sale": {"price": [10, 10]}}, ""),
        ({"shop": {"id": [1, 2]}, "sale": {"shop_id": [0, 0, 0, 2]}}, "sale.shop_id=shop.id"),
        ({"sea": {"name": ["a", "b"]}, "town": {"name": ["a", "a"]}}, ""),
        ({"shop": {"id": [1, 2]}, "sale": {"shop_id": [1, 7, 8]}}, ""),
        ({"shops": {"id": range(30)}, "sale": {"shop": [*range(9)] * 4}}, "sale.shop=shops.id"),
        ({"ratings": {"id": range(30)}, "film": {"rating": [1, 2, 3] * 9}}, ""),
        ({"exams": {"id": [1, 2, 3], "exam1": [3, 1, 1], "exam2": [2, 2, 3]}}, ""),
        (
            {
                "pupils": {"Sr No": [1, 2, 3], "roll": ["a", "b", "c"]},
                "fees": {"Sr No": [1, 2, 3, 4], "roll": ["c", "c", "a", "b"]},
            },
            "fees.roll=pupils.roll",
        ),
        ({"a": {"ROW_ID": [1, 2, 3]}, "b": {"ROW_ID": [1, 2, 3, 4]}}, ""),
        ({"a": {"serial_no": [7, 4, 9]}, "b": {"serial_no": [4, 4]}}, "b.serial_no=a.serial_no"),
        ({"a": {"CaseId": [1, 2, 3]}, "b": {"CaseId": [1, 2, 3, 4]}}, "a.CaseId=b.CaseId"),
        ({"seasons": {"id": [1, 2], "season_no": [1, 1]}, "episode": {"season_no": [1, 1]}}, ""),
        ({"rooms": {"id": [1, 2]}, "flat": {"rooms": [1, 1], "n_room": [2, 2]}}, ""),
    ],
)
def test_links_need_names_and_values(tables, links):
    assert " ".join(map(str, schema_of(**tables).links)) == links


def test_no_link_leads_to_an_ignored_column():
    tables = {"shop": pd.DataFrame({"id": [1, 2]}), "sale": pd.DataFrame({"shop_id": [1, 1]})}
    assert not mrdm.load(tables=tables, ignore="shop.id").schema.links


def test_a_first_column_that_counts_is_named_unless_it_is_an_amount():
    def load(title):
        return mrdm.load(tables={"t": pd.DataFrame({title: range(24), "x": [1, 2] * 12})}, key="t")

    assert load("hour").count("t(A), t_hour_at_least(A,18)") == 6
    assert load("person").notes == ("Not used: t.person (counts the rows). See `mrdm schema`",)


def test_a_point_beside_decimal_commas_is_not_taken_for_a_decimal_mark():
    def load(*sales):
        frame = pd.DataFrame({"price": ["1,50", "2,5", "3,75"], "sales": sales})
        return mrdm.load(tables={"t": frame}, key="t")

    assert load("12.190", "1.234", "999").count("t(A), t_sales_at_least(A,1000)") == 2
    with pytest.raises(mrdm.MrdmError, match=r"12\.198 may have decimals or thousands"):
        load("12.198", "2.234", "3.456")


def test_codes_that_the_user_makes_numbers_lose_their_zeros(tmp_path):
    frame = pd.DataFrame({"at": ["00", "05", "09", "12"], "fee": ["007.50", "-01.5", "0.5", "020"]})
    file = tmp_path / "s.toml"
    file.write_text('tables.t.columns = { at = { role = "number" }, fee = { role = "number" } }')
    database = mrdm.load(tables={"t": frame}, key="t", schema=file)
    mrdm.mine(database).save(tmp_path / "r.jsonl")
    for one in (database, mrdm.load(tables={"t": frame}, schema=tmp_path / "r.jsonl")):
        assert one.count("t(A), t_at_at_least(A,5)") == 3
        assert [one.count(f"t(A), t_fee_at_least(A,{cut})") for cut in (-2, 0.5, 7.5)] == [4, 3, 2]


def test_a_composite_link():
    hours = pd.DataFrame({"place": list("aab"), "hour": [1, 2, 1], "wet": list("ynn")})
    flights = pd.DataFrame({"from": list("aabb"), "hour": [1, 1, 1, 2]})
    tables, link = {"w": hours, "f": flights}, "f.from+hour=w.place+hour"
    database = mrdm.load(tables=tables, key="f", links=link)
    for one in (database, mrdm.load(tables=tables, text=database.mode_file())):
        assert one.count("f(A), f_from_hour(A,B), w_wet(B,y)") == 2


def test_na_is_missing_except_among_codes(tmp_path):
    (tmp_path / "t.csv").write_text("id,zone,y\n1,EU,yes\n2,NA,no\n3,NA,NA\n")
    database = mrdm.load(tmp_path, key="t", class_column="y")
    assert (database.key_count, database.count("t(A), t_zone(A,'NA')")) == (2, 1)
    assert "Read as missing: t.y (1 cell: 'NA')" in database.notes


def test_what_is_not_used_is_named(tmp_path, cli):
    (tmp_path / "t.csv").write_text("id,name,same,k,x\n1,a,z,u,u\n2,b,z,u,u\n3,c,z,v,v\n")
    (tmp_path / "u.csv").write_text("a\nb\n")
    (tmp_path / "dump.sqlite").write_text("CREATE TABLE t (a);")
    (tmp_path / "more.ods").write_text("")
    said = cli("mine", tmp_path, "--key", "t", "--ignore", "T.X").stderr
    for words in ("t.name (text", "t.same (one", "t.x (ignored", "all of u", "dump.sqlite", ".ods"):
        assert words in said


def test_files_that_need_an_option_or_have_lone_quotes(tmp_path, cli):
    path = tmp_path / "t.tsv"
    path.write_text('1\t"\tZürich\n2\tsun\tKöln\n3\t"\tKöln\n', "utf-16")
    assert "--encoding" in cli("mine", path, "--key", "t").stderr
    assert "--no-header" in cli("mine", path, "--key", "t", "--encoding", "utf-16").stderr
    database = mrdm.load(path, key="t", encoding="utf-16", header=False)
    assert (database.key_count, database.count("t(A), t_column_3(A,'Köln')")) == (3, 2)
    assert mrdm.load(path, encoding="utf-16", schema=mrdm.mine(database)).key_count == 3
    (tmp_path / "c.csv").write_text('id,a,b\n1,",x\n2,sun,y\n3,",x\n')
    assert "a lone quote" in cli("mine", tmp_path / "c.csv", "--key", "c").stderr


def test_generated_columns_and_indexes_on_expressions(tmp_path):
    with closing(sqlite3.connect(tmp_path / "t.db")) as connection:
        connection.executescript("""
            CREATE TABLE t (id INTEGER PRIMARY KEY, j, k AS (json_extract(j, '$.k')));
            CREATE INDEX i ON t (json_extract(j, '$.k'));
            INSERT INTO t VALUES (1, '{"k": "a"}'), (2, '{"k": "a"}'), (3, '{"k": "b"}');
        """)
    assert mrdm.load(tmp_path, key="t").count("t(A), t_k(A,a)") == 2


def test_an_index_with_a_number_for_its_name():
    frame = pd.DataFrame([["k", 5, "a"], ["l", 6, "b"]]).set_index(1)
    assert list(schema_of(t=frame).tables["t"].columns) == ["1", "0", "2"]


@pytest.mark.parametrize(
    ("path", "count"), [("northwind.db", 13), ("chinook.sqlite", 11), ("financial", 7)]
)
def test_the_links_of_public_databases(shared, path, count):
    assert len(mrdm.load(shared / "data" / "tables" / path).schema.links) == count


def test_the_links_of_mondial(shared):
    links = mrdm.load(shared / "data" / "tables" / "mondial.db").schema.links
    assert all(link.target in {one.rstrip("12") for one in link.columns} for link in links)
    assert sum(link.target == "Country" for link in links) == 33
