import random
from decimal import Decimal

import numpy as np
import pandas as pd
import pytest

from synthesis import (
    InputError,
    Layout,
    SynthesisError,
    SynthesisWarning,
    mine,
    read_names,
    read_patterns,
)

EXPECTED = {(1, 2): Decimal("7.5"), (1,): 7, (2,): Decimal("2.5")}

# Random sources are often empty.
pytestmark = pytest.mark.filterwarnings("ignore:.*still counts as a source")


def everything(source, **layout):
    return dict(mine(source, top_k=10_000, layout=Layout(**layout)))


@pytest.mark.parametrize(
    "text",
    [
        "1 2:7.5:5 2.5\n1:2:2\n",
        "\ufeff1 2:7.5:5 2.5 \r\n\r\n1:2:2",
        "# café\r1 2:7.5:5 2.5\r1:2:2\r",
        "@CONVERTED_FROM_TEXT\n% note\n 2\t 01 : 0 : +2.500  5.\n1:1.9999999999999999999999:.2E1",
        "1 2 1:0:8 25e-1 -3\n1:2:2\n:0:\n",
        "1 2:7.5:5 2.5:1\n1:2:2 : 1700000000\n",
    ],
)
def test_spmf_as_it_is_saved_and_typed(file, text):
    assert everything(file(text)) == EXPECTED


@pytest.mark.parametrize(
    ("line", "complaint"),
    [
        ("1 2", "expected an item number or ':'"),
        ("1 x:3:1 2", "expected an item number"),
        ("-1:3:3", "expected an item number"),
        ("1 2:3", "expected ':'"),
        ("1 2::1 2", "transaction's utility"),
        ("1 2:3:1", "fewer utilities"),
        ("1 2:3:1 2 3", "more utilities"),
        ("1 2:3:1 2,5", "point and not a comma"),
        ("1 2:3:1-2", "a utility looks like"),
        ("1:3:nan", "expected a utility"),
        ("1:3:3:noon", "expected a timestamp"),
        ("1 2:3:3:4", "fewer utilities"),
        ("1:3:3\0", "end of the line"),
        ("1:3:" + "9" * 19, "overflow"),
        ("1:3:1e999999999999", "overflow"),
        ("1:3:1e-19", "18 decimal places"),
        ("9" * 5000 + ":1:1", "100 digits"),
        ("@ITEM=x", "expected a name"),
    ],
    ids=lambda value: value[:20].encode("unicode_escape").decode(),
)
def test_a_malformed_spmf_line_is_named(file, line, complaint):
    with pytest.raises(InputError, match=complaint) as raised:
        everything(file(f"1:1:1\r\n\r\n{line}\r\n1:1:1"))
    assert "data.txt:3:" in str(raised.value)


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.txt", f"1:0:{2 * 10**18}\n" * 5),
        ("a.csv", "transaction,item,utility\n" + f"1,1,{2 * 10**18}\n" * 5),
        ("a.csv", f"transaction,item,quantity,profit\n1,1,{2**32},{2**32}"),
    ],
)
def test_sums_that_would_overflow_are_refused(file, name, text):
    with pytest.raises(SynthesisError, match="overflow"):
        everything(file(text, name))


@pytest.mark.parametrize("name", ["a.txt", "a.csv"])
def test_other_encodings_are_refused(file, name):
    with pytest.raises(SynthesisError, match="UTF-8"):
        everything(file("1:1:1".encode("utf-16"), name))


def test_spmf_lines_in_a_file_named_csv(file):
    assert everything(file("1\t2:7.5:5\t2.5\r\n1:2:2\r\n", "pami.csv")) == EXPECTED


def test_names_do_not_merge_items(file):
    data = file("@ITEM=1=a=b \r\n@ITEM=2=a=b\n1 2 3:6:1 2 3")
    assert read_names(data) == {1: "a=b", 2: "a=b"}
    assert mine(data, top_k=1).to_frame().to_dict("records") == [
        {"itemset": (1, 2, 3), "utility": 6, "names": ("a=b", "a=b", 3), "count": 1}
    ]


@pytest.mark.parametrize(
    "text",
    [
        "transaction,item,utility\nA,1,5\nB,1,2\nA,2,2.5\n",
        '\ufeffMay\r\n\r\nItem, TRANSACTION ,Utility,\r\n1, "A",5,\r\n,,\r\n2,A ,2.5\r\n1,B,2',
        "sep=;\ntransaction;item;utility\nA;1;5,000\nA;2;2,5\nB;1;2\n",
        "transaction\titem\tquantity\tunit_profit\nA\t1\t2\t2.5\nA\t2\t0.5\t5\nB\t1\t1\t2\n",
        'transaction,note,item,utility\nA,"two\nlines",1,8\nA,,1,-3\nA,,2,"2,5"\nB,,1,2\n',
    ],
)
def test_tables_as_they_are_saved_and_typed(file, text):
    assert everything(file(text, "a.CSV")) == EXPECTED


@pytest.mark.parametrize(
    ("row", "complaint"),
    [
        ("B;;1", "the item is missing"),
        (";b;1", "the transaction is missing"),
        ("B;b", "2 cells, but the header has 3"),
        ("B;b;1;2", "4 cells"),
        ("B;b;five", "not a number"),
        ("B;b;1,23.5", "not a number"),
        ("B;b;1.234", "decimal="),
        ("B;b;1,234", "decimal="),
        ('B;"b;1', "quotes"),
    ],
)
def test_a_malformed_row_is_named(file, row, complaint):
    text = "title\ntransaction;item;utility\n" + '\nA;"a\na";1\n' * 600 + row
    with pytest.raises(InputError, match=complaint) as raised:
        everything(file(text, "a.csv"))
    assert raised.value.place.line == 1803


def test_rows_without_an_item_are_skipped_on_request(file):
    text = "transaction,item,utility\nC, ,x\nA,1,5\n,,9\nB,1,2\nA,2,2.5\n"
    data, other = file(text, "a.csv"), file("3:0:0")
    with pytest.raises(InputError, match=r"b\.csv:2: the item is missing; skip_blank_items"):
        everything(file(text.replace("\n,,9", ""), "b.csv"))
    for source in (data, [data, other], pd.read_csv(data, dtype=str)):
        with pytest.warns(SynthesisWarning, match="skipped 2 rows without an item"):
            assert everything(source, skip_blank_items=True) == EXPECTED
    with pytest.raises(InputError, match=r"c\.csv:7: the utility 'y'"):
        everything(file(text + "B,2,y", "c.csv"), skip_blank_items=True)
    with pytest.warns(SynthesisWarning):
        assert not everything(
            file("transaction,item,utility\nA,,1", "d.csv"), skip_blank_items=True
        )


def test_the_decimal_mark_settles_an_ambiguous_number(file):
    data = file("transaction;item;utility\nA;a;1,234", "a.csv")
    assert everything(data, decimal=",") == {("a",): Decimal("1.234")}


def test_a_quantity_takes_the_decimal_mark_of_the_price(file):
    data = file("transaction\titem\tquantity\tunit profit\nA\ta\t1.000\t2,50", "a.tsv")
    assert everything(data) == {("a",): 2500}


@pytest.mark.parametrize("suffix", [".xlsx", ".parquet"])
def test_other_kinds_of_tables_are_refused_by_name(file, suffix):
    with pytest.raises(SynthesisError, match=f"not read from {suffix} files"):
        everything(file("", f"a{suffix}"))


def test_named_columns_and_a_second_table(file):
    sales = file("Bill,SKU,n,utility\n1,tea,2,0\n1,007,1,0\n2,tea,1,0", "sales.csv")
    layout = {"transaction": "bill", "item": "sku", "quantity": "n", "profit": "margin"}
    profits = pd.DataFrame({"sku": ["tea", "007", "7", "tea"], "margin": [0.1, -1, 5, 0.1]})
    assert everything(sales, profits=profits, **layout) == {("tea",): Decimal("0.3")}
    with pytest.raises(InputError, match=r'sales\.csv:3: item "007" has no profit'):
        everything(sales, profits=profits.drop(1), **layout)
    with pytest.raises(SynthesisError, match="row 3: item tea has another profit"):
        everything(sales, profits=profits.assign(margin=[1, 1, 1, 2]), **layout)
    with pytest.raises(SynthesisError, match=r"needs the columns \(transaction, .* has 'Bill'"):
        everything(sales)


@pytest.mark.parametrize("dtype", [np.float64, np.float32, "Float64"])
def test_floats_are_read_as_the_decimals_they_show(dtype):
    utilities = pd.Series([0.1 * 3, 0.6], dtype=dtype)
    ids = [1_700_000_000.000001, 1_700_000_000.000002]
    frame = pd.DataFrame({"transaction": ids, "item": [1.0, 2.0], "utility": utilities})
    assert everything(frame) == {(1,): Decimal("0.3"), (2,): Decimal("0.6")}
    with pytest.raises(SynthesisError, match="row 1: the item is missing"):
        everything(frame.assign(item=[1, None]))


def test_every_format_gives_the_same_transactions(database, tmp_path):
    for seed in range(40):
        data = database(seed)
        cells = [(number, *cell) for number, row in enumerate(data.rows) for cell in row]
        data.random.shuffle(cells)
        frame = pd.DataFrame(cells, columns=["transaction", "item", "utility"])
        frame.to_csv(tmp_path / "a.csv")
        expected = dict(data.best_first(Decimal("0.01")))
        assert everything(frame) == everything(tmp_path / "a.csv") == expected


def test_patterns_in_any_order_and_with_supports(file):
    text = "3 10 #UTIL: 5\r\n10  3 #SUP: 0.4 #UTIL: 5.0\n# note\nb 1 #UTIL:-2 #SUP: 1"
    assert list(read_patterns(file(text))) == [((3, 10), 5), ((1, "b"), -2)]


@pytest.mark.parametrize(
    ("line", "complaint"),
    [
        ("1 2:3:1 2", "expected '#UTIL:'"),
        ("#UTIL: 3", "expected an item"),
        ("2 2 #UTIL: 3", "an item twice"),
        ("1 #UTIL: 3", "another utility"),
        ("1, 2 #UTIL: 3", "spaces separate items"),
        ('"a #UTIL: 3', "closing quote"),
        ('"\\x" #UTIL: 3', "not an item"),
    ],
)
def test_a_malformed_pattern_is_named(file, line, complaint):
    with pytest.raises(InputError, match=f"data.txt:2:.*{complaint}"):
        read_patterns(file(f"1 #UTIL: 1\n{line}"))


@pytest.mark.parametrize(
    ("name", "sample", "read"),
    [
        ("a.txt", "@ITEM=1=a\n1 2:7.5:5 -2.5e1\n3:2:2\n", everything),
        ("a.csv", 'transaction,item,utility\nA,"b c",5\nA,2,2.5\n', everything),
        ("a.txt", '1 "a\\"b" #UTIL: 5.5 #SUP: 1\n2 #UTIL: 1\n', read_patterns),
        ("a.csv", 'itemset,utility\n"1 ""a b""",5.5\n2,1\n', read_patterns),
    ],
)
def test_damaged_files_are_read_or_refused(file, name, sample, read):
    rng, refused = random.Random(0), 0
    for _ in range(400):
        text = list(sample)
        for _ in range(rng.randint(1, 3)):
            text[rng.randrange(len(text))] = rng.choice(["", *' \n\r\0:,;.-e"\\#@09é', "9" * 30])
        try:
            read(file("".join(text)[: rng.choice([None, rng.randrange(len(text))])], name))
        except SynthesisError:
            refused += 1
    assert 0 < refused < 400


def test_a_total_row_is_not_a_pattern(file):
    with pytest.raises(InputError, match=r"a\.csv:4: this is the total"):
        read_patterns(file("itemset,utility\n1,5\n2,3\nTotal,8", "a.csv"))


def test_items_that_look_the_same_are_the_same(file):
    text = "transaction,item,utility\n1,caf\xe9 noir,1\n2, cafe\u0301\xa0noir ,2"
    assert everything(file(text, "a.csv")) == {("café noir",): 3}


def test_sources_that_name_an_item_differently(tmp_path):
    for name in "tea", "beer":
        (tmp_path / name).write_text(f"@ITEM=1={name}\n1 2:5:2 3\n")
    with pytest.raises(SynthesisError, match="item 1 is 'tea' in one source and 'beer'"):
        everything([tmp_path / "tea", tmp_path / "beer"])


def test_a_row_of_totals(tmp_path):
    (tmp_path / "sales.csv").write_text("transaction,item,utility\n1,a,2\n2,a,3\nTotal,Total,5\n")
    with pytest.raises(InputError, match=r"sales.csv:4: the last row, 'Total', looks like a sum"):
        everything(tmp_path / "sales.csv")


def test_amounts_are_read_as_mrdm_reads_them(file):
    text = 'transaction,item,utility\n1,é,"$1,200.50"\n2,é,($50.00)\n3,é,1.2E2'
    assert everything(file(text, "a.csv")) == {("é",): Decimal("1270.5")}
    saved = file(text.encode("cp1252"), "a.csv")
    assert everything(saved, encoding="cp1252") == {("é",): Decimal("1270.5")}
    with pytest.raises(SynthesisError, match="encoding="):
        everything(saved)
    with pytest.raises(SynthesisError, match="one currency"):
        everything(file(text + "\n4,é,€5", "a.csv"))


def test_a_profit_that_may_be_the_lines(file, cli):
    lines = file("transaction,item,Quantity,Profit\n1,a,5,20\n2,a,2,8", "a.csv")
    with pytest.raises(SynthesisError, match="for one unit or for the whole line"):
        everything(lines)
    assert everything(lines, utility="profit") == {("a",): 28}
    assert everything(lines, profit="profit") == {("a",): 116}
    units = file("transaction,item,Quantity,Profit\n1,a,5,4\n2,a,2,4", "b.csv")
    assert everything(units) == {("a",): 28}
    assert "Utility is Quantity × Profit" in cli("utility", "mine", units, "--top-k", 1).stderr


def test_a_cell_of_several_items():
    frame = pd.DataFrame({"transaction": [1], "item": [["a", "b"]], "utility": [3]})
    with pytest.raises(SynthesisError, match="column item: a cell holds several values"):
        everything(frame)
