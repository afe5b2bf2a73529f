import random
from itertools import combinations

import pandas as pd
import pytest

import mrdm

LINES = "tea,whole milk,egg\nbun\nwhole milk,tea,tea\negg,bun,tea\n"
WANTED = {(): 4, ("tea",): 3, ("bun",): 2, ("'whole milk'", "tea"): 2, ("egg", "tea"): 2}


def itemsets(path, count=2, **options):
    result = mrdm.mine(mrdm.load(path, **options), min_count=count)
    return {
        tuple(sorted(one[len("item(A,") : -1] for one in query.literals[1:])): query.count
        for query in result
    }


@pytest.mark.parametrize(
    "text",
    [
        LINES,
        "\ufeff" + LINES.replace("\n", ",,\r\n") + ",,\r\n\r\n",
        LINES.replace(",", " ; ").rstrip(),
        LINES.replace(",", "\t"),
        "sep=;\n" + LINES.replace(",", ";"),
        LINES.replace("whole milk,e", '"whole milk",e'),
        "".join(f'"{one}"\r\n' for one in LINES.splitlines()),
        "".join(f'"{one}"\n' if "," in one else f"{one}\n" for one in LINES.splitlines()),
        "Item 1,Item 2,Item 3\n" + LINES,
        "Item(s),Item 1,Item 2,Item 3\n" + "".join(f"9,{one}" for one in LINES.splitlines(True)),
    ],
)
def test_a_basket_a_line(text, tmp_path):
    (path := tmp_path / "b.csv").write_bytes(text.encode())
    assert itemsets(path, read_as="baskets") == WANTED


@pytest.mark.parametrize("seed", range(3))
def test_fimi_files_give_the_closed_itemsets(seed, tmp_path):
    rng = random.Random(seed)
    baskets = [set(rng.sample("123456", rng.randint(1, 5))) for _ in range(12)]
    (path := tmp_path / "b.dat").write_text("".join(f"{' '.join(one)} \n" for one in baskets))
    wanted = {}
    for items in (items for size in range(7) for items in combinations("123456", size)):
        holders = [one for one in baskets if one >= set(items)]
        if len(holders) >= 2 and set.intersection(*holders) == set(items):
            wanted[items] = len(holders)
    assert itemsets(path) == wanted


def test_items_stay_as_written(tmp_path):
    (path := tmp_path / "b.basket").write_text('7,007,"a, ""b""",3.10\n')
    assert itemsets(path, 1) == {("'007'", "'3.10'", "'a, \"b\"'", "7"): 1}


def test_spmf_files(tmp_path):
    (path := tmp_path / "b.txt").write_text("@ITEM=1=tea\n# shop\n1 2:5:3 2\n1:3:3\n")
    assert itemsets(path, 1, read_as="baskets") == {("tea",): 2, ("2", "tea"): 1}
    with pytest.raises(mrdm.MrdmError, match="mrdm utility mine"):
        mrdm.load(path)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('a,b\nc,"d\n', ":2: a quote"),
        ("1 -1 2 -1 -2\n", ":1: -2 ends"),
        ("\n", "no baskets"),
        ("@ITEM=1=tea, green\n", "no baskets"),
        ("@ITEM=1=tea\n1\n1,2\n", ":3: the file opens as SPMF's"),
        ("Order ID,item\n1,tea\n", "with key="),
    ],
)
def test_faults(text, message, tmp_path):
    (path := tmp_path / "b.basket").write_text(text)
    with pytest.raises(mrdm.MrdmError, match=message):
        mrdm.load(path)


ROWS = [(n, item) for n, line in enumerate(LINES.splitlines()) for item in line.split(",")]


def test_rows_of_transaction_and_item(tmp_path):
    (path := tmp_path / "long.csv").write_text(
        "sale,what\n" + "".join(f"{n},{x}\n" for n, x in ROWS)
    )
    assert itemsets(path, key="sale") == itemsets(path, key="Sale", read_as="baskets") == WANTED
    frame = pd.DataFrame(ROWS, columns=["sale", "what"])
    assert len(mrdm.mine(mrdm.load(tables={"long": frame}, key="sale"), min_count=2)) == len(WANTED)


def test_rows_with_further_columns(tmp_path):
    rows = "".join(f"{n},{n % 2},{len(item)},{item},x{item}\n" for n, item in ROWS)
    (path := tmp_path / "long.csv").write_text("sale,odd,price,Product,SKU\n" + rows)
    with pytest.raises(mrdm.MrdmError, match="ignore=, of Product, SKU"):
        mrdm.load(path, key="sale")
    assert itemsets(path, key="sale", ignore="long.SKU") == WANTED
    database = mrdm.load(path, key="sale", ignore="SKU", class_column="odd")
    assert "not used: price" in database.notes[0]
    assert mrdm.mine(database).classes == {"0": 2, "1": 2}


def test_names_that_look_alike(tmp_path):
    (path := tmp_path / "b.basket").write_text("caf\xe9,a\xa0b,Tea\ncafe\u0301,a b,tea\n")
    with pytest.warns(mrdm.MrdmWarning, match="'Tea' and tea look alike"):
        assert itemsets(path) == {("'a b'", "café"): 2}
    path.write_text("café\ncafé\n", "cp1252")
    assert itemsets(path, encoding="cp1252") == {("café",): 2}


def test_the_first_line_does_not_make_a_file_spmfs(tmp_path):
    (path := tmp_path / "b.basket").write_text("4\n4,5\n4,5,6\n")
    assert itemsets(path) == {("4",): 3, ("4", "5"): 2}
    path.write_text("#5 nail,glue\n40\nglue,#5 nail\n")
    assert itemsets(path) == {(): 3, ("'#5 nail'", "glue"): 2}


def test_what_may_be_a_comment_is_named(tmp_path):
    (path := tmp_path / "b.basket").write_text("# a, b\n4 5\n4\n")
    assert "skipped 1 comment" in mrdm.load(path).notes[0]
    path.write_text("tea,bun\n# May\n")
    with pytest.warns(mrdm.MrdmWarning, match=":2: this is read as a basket"):
        assert mrdm.load(path).key_count == 2


@pytest.mark.parametrize("name", ["b.txt", "b.csv"])
@pytest.mark.parametrize("end", ["\n", ":1600000000\r\n"])
def test_utilities_and_timestamps_are_no_items(name, end, tmp_path):
    (path := tmp_path / name).write_bytes(f"4 5 6:1e1:2 3 5{end}5\t6:7:3\t4{end}".encode())
    assert itemsets(path, 1, read_as="baskets") == {("5", "6"): 2, ("4", "5", "6"): 1}


def test_commas_in_items(tmp_path):
    text, wanted = "tea, green\tbun, plain\ntea, green\n", {("'tea, green'",): 2}
    (path := tmp_path / "b.tsv").write_text(text)
    assert itemsets(path, read_as="baskets") == wanted
    (path := tmp_path / "b.basket").write_text(text.replace("\t", ";"))
    with pytest.warns(mrdm.MrdmWarning, match="divided at ',', and not at ';'"):
        mrdm.load(path)
    path.write_text("sep=;\n" + path.read_text())
    assert itemsets(path) == wanted


@pytest.mark.parametrize(("yes", "no"), [("1", "0"), ("True", "False"), ("1.0", "")])
@pytest.mark.parametrize("has_index", [False, True])
def test_a_column_for_each_item(yes, no, has_index, tmp_path):
    items = ["tea", "whole milk", "egg", "bun"]
    rows = [[yes if one in line else no for one in items] for line in LINES.splitlines()]
    pd.DataFrame(rows, columns=items).to_csv(path := tmp_path / "b.csv", index=has_index)
    assert itemsets(path, read_as="baskets") == WANTED


def test_columns_that_are_no_items_are_named(tmp_path):
    (path := tmp_path / "b.basket").write_text("TID,tea,bun\n7,1,0\n8,1,1\n9,0,0\n,,\n")
    with pytest.warns(mrdm.MrdmWarning, match="more than 0 and 1: TID"):
        assert itemsets(path) == {(): 3, ("tea",): 2}
    path.write_text("1,0,0\n0,0,1\n")
    with pytest.warns(mrdm.MrdmWarning, match="needs their names above"):
        mrdm.load(path)
    path.write_text("4,5\n0,1\n1\n")
    assert itemsets(path) == {(): 3, ("1",): 2}


def test_rows_in_two_files_are_refused_with_the_cause(tmp_path):
    for name in "ab":
        (tmp_path / f"{name}.csv").write_text(f"order,item\n1,tea\n1,{name}\n")
    with pytest.raises(mrdm.MrdmError, match=r"one table; join the files, or use mrdm\.Sites"):
        mrdm.load(*sorted(tmp_path.iterdir()), read_as="baskets", key="order")
