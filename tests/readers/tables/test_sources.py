"""The same tables give the same result from every kind of file and frame."""

import subprocess
import sys
import uuid
from datetime import UTC, date, datetime
from decimal import Decimal

import duckdb
import openpyxl
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from pyarrow import parquet

import mrdm


def mined(*paths, **more):
    db = mrdm.load(*paths, key="loan", class_column="status", **more)
    return [(str(query), query.count) for query in mrdm.mine(db, max_vars=3, jobs=1)]


@pytest.fixture
def frames(examples):
    return {path.stem: pd.read_csv(path) for path in (examples / "tables").glob("*.csv")}


@pytest.mark.parametrize(
    "suffix", ["csv.gz", "csv.bz2", "CSV.xz", "csv.zip", "parquet", "feather", "xlsx"]
)
def test_a_file_for_each_table(suffix, frames, examples, tmp_path):
    for name, frame in frames.items():
        kind = {"xlsx": "excel"}.get(suffix, suffix.partition(".")[0].lower())
        more = {} if kind == "feather" else {"index": False}
        getattr(frame, f"to_{kind}")(tmp_path / f"{name}.{suffix}", **more)
    assert mined(tmp_path) == mined(examples / "tables")


def test_one_file_or_frames_for_all(frames, examples, tmp_path):
    with pd.ExcelWriter(tmp_path / "b.xlsx") as book, duckdb.connect(tmp_path / "b.db") as duck:
        for name, frame in frames.items():
            frame.to_excel(book, sheet_name=name, index=False)
            duck.from_df(frame).create(name)
    expected = mined(examples / "tables")
    assert mined(tmp_path / "b.xlsx") == mined(tmp_path / "b.db") == expected
    assert mined(f"duckdb:///{(tmp_path / 'b.db').rename(tmp_path / 'b')}") == expected
    for convert in (pl.from_pandas, pa.table):
        assert mined(tables={name: convert(one) for name, one in frames.items()}) == expected


def test_copies_beside_csv_files_are_named_and_not_read(frames, tmp_path):
    frames["loan"].to_csv(tmp_path / "loan.csv", index=False)
    frames["loan"].to_csv(tmp_path / "loan.csv.gz", index=False)
    frames["loan"].to_parquet(tmp_path / "loan.parquet")
    frames["loan"].to_excel(tmp_path / "notes.xlsx")
    frames["account"].to_parquet(tmp_path / "account.parquet", partition_cols=["branch_id"])
    db = mrdm.load(tmp_path)
    assert list(db.schema.tables) == ["account", "loan"]
    assert "branch_id" in db.schema.tables["account"].columns
    assert db.notes[0].endswith("loan.csv.gz, loan.parquet, notes.xlsx")


def test_the_types_of_arrow(tmp_path):
    moment = datetime(2024, 3, 1, 23, 30, tzinfo=UTC)
    cells = {
        "narrow": (pa.array([0.7, None], pa.float32()), "0.7"),
        "long": (pa.array([2**62 + 1, None]), str(2**62 + 1)),
        "exact": (pa.array([Decimal("9.90"), None]), "9.9"),
        "day": (pa.array([date(2024, 3, 1), None]), "'2024-03-01'"),
        "at": (pa.array([moment, None], pa.timestamp("ns", "+09:00")), "'2024-03-01 23:30:00'"),
        "kind": (pa.DictionaryArray.from_arrays([1, None], ["unused", "b"]), "b"),
        "flag": (pa.array([True, None]), "true"),
        "token": (pa.array([uuid.UUID(int=1).bytes, None], pa.uuid()), f"'{uuid.UUID(int=1)}'"),
    }
    columns = {"id": [1, 2], "none": [None, None], "tags": [["a"], []]}
    table = pa.table(columns | {title: one for title, (one, _) in cells.items()})
    parquet.write_table(table, tmp_path / "t.parquet")
    with pytest.warns(mrdm.MrdmWarning, match="column tags: each cell holds several"):
        db = mrdm.load(tmp_path, key="t")
    for title, (_, constant) in cells.items():
        assert db.covered(f"t(A), t_{title}(A,{constant})") == [(1,)], title


def test_the_categories_of_polars():
    frame = pl.DataFrame(
        {"id": [1, 2, 3], "kind": pl.Series(["a", None, "a"], dtype=pl.Categorical)}
    )
    assert mrdm.load(tables={"t": frame}, key="t").count("t(A), t_kind(A,a)") == 2
    with pytest.raises(mrdm.MrdmError, match="is a LazyFrame"):
        mrdm.load(tables={"t": frame.lazy()})


def test_duckdb_declares_keys_and_runs_no_view(tmp_path):
    with duckdb.connect(tmp_path / "d.duckdb") as duck:
        duck.execute("""
            CREATE TABLE "a""b" (x int, y text, PRIMARY KEY (x, y));
            CREATE TABLE c (p int, q text, k ENUM ('u', 'v'), FOREIGN KEY (p, q) REFERENCES "a""b");
            INSERT INTO "a""b" VALUES (1, 'm'), (1, 'n'); INSERT INTO c VALUES (1, 'n', 'v');
            CREATE VIEW v AS SELECT error('run') FROM c;
            CREATE SCHEMA s; CREATE TABLE s.empty (id int);
        """)
    before = (tmp_path / "d.duckdb").read_bytes()
    db = mrdm.load(tmp_path / "d.duckdb", key="c")
    assert list(db.schema.tables) == ['a"b', "c", "empty"]
    assert db.count("c(A), c_p_q(A,B)") == 1
    assert "skipped the views v" in db.notes[0]
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [before]


def workbook(path, rows):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    book.create_sheet("lists").append(["x"])
    book["lists"].sheet_state = "hidden"
    book.active.merge_cells("C4:C5")
    book.save(path)
    return path


def test_a_workbook_as_people_lay_it_out(tmp_path):
    rows = [
        ["Loans in March"],
        [],
        [None, "id", "branch ", "day", 2024],
        [None, 1, "north", datetime(2024, 3, 1), 1.5],
        [None, 2, None, date(2024, 3, 2), "#DIV/0!"],
        [],
        [None, 3, "south", None, 4],
    ]
    db = mrdm.load(workbook(tmp_path / "loan.xlsx", rows), key="loan")
    assert list(db.schema.tables["loan"].columns) == ["id", "branch", "day", "2024"]
    assert db.covered("loan(A), loan_branch(A,north), loan_day(A,'2024-03-02')") == [(2,)]
    assert db.covered("loan(A), loan_2024(A,1.5)") == [(1,)]
    assert "sheets lists" in db.notes[0]
    assert "1 row above" in db.notes[1]
    with pytest.raises(mrdm.MrdmError, match="looks like a sum"):
        mrdm.load(workbook(tmp_path / "loan.xlsx", [*rows, [None, "Total", None, None, 5.5]]))
    with pytest.raises(mrdm.MrdmError, match="header=False"):
        mrdm.load(workbook(tmp_path / "loan.xlsx", rows[3:]))


def test_an_unnamed_sheet_beside_notes_with_numbers_as_text(tmp_path):
    with pd.ExcelWriter(tmp_path / "loan.xlsx") as book:
        pd.DataFrame({"Made by hand": []}).to_excel(book, sheet_name="Notes", index=False)
        columns = {"id": [1, 2], "amount": ["4.100", "1.300"], "rate": ["1,5", "2,25"]}
        pd.DataFrame(columns).to_excel(book, index=False)
    assert mrdm.load(tmp_path, key="loan").covered("loan(A), loan_amount(A,4100)") == [(1,)]


@pytest.mark.parametrize("suffix", ["csv.gz", "csv.xz", "csv.zip", "parquet", "xlsx", "duckdb"])
@pytest.mark.parametrize("content", [b"", b"\x1f\x8b\x08", b"id,a\n1,2\n"])
def test_a_damaged_file_is_named(suffix, content, tmp_path):
    (tmp_path / f"t.{suffix}").write_bytes(content)
    with pytest.raises(mrdm.MrdmError, match=f"t.{suffix}"):
        mrdm.load(tmp_path / f"t.{suffix}")


@pytest.mark.parametrize(
    ("source", "package", "extra"),
    [
        ("t.parquet", "pyarrow", "arrow"),
        ("t.xlsx", "python_calamine", "excel"),
        ("t.duckdb", "duckdb", "duckdb"),
        ("postgresql:///t?host={folder}", "sqlalchemy", "sql"),
        ("postgresql:///t?host={folder}", "psycopg", "postgres"),
    ],
)
def test_a_missing_extra_names_its_command(source, package, extra, tmp_path):
    """In a process of its own, since a lazy import is made only once."""
    (tmp_path / source.partition(":")[0]).touch()
    code = f"import sys; sys.modules[{package!r}] = None; from mrdm.cli import run; run()"
    command = [sys.executable, "-c", code, "mine", source.format(folder=tmp_path)]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 2
    assert f'pip install ".[{extra}]"' in done.stderr
