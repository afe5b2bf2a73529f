"""A schema that a result or a file carries reads other data as the first was read."""

import random
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pandas as pd
import pytest

import mrdm
from mrdm.sklearn import QueryFeatures
from mrdm.tables.schemafile import from_data, read_schema, schema_lines, to_data

pytestmark = pytest.mark.filterwarnings("ignore::mrdm.MrdmWarning")

OLD = Path(__file__).parent / "release_0_1_0"
CELLS = {
    "size": lambda r: r.choice(["S", "M", "L", "XL", "8.5", "9", "NA"]),
    "amount": lambda r: r.choice([f"{r.randint(1, 9)},{r.randint(100, 999)}", "2,5", "-7", "?"]),
    "day": lambda r: r.choice([f"{r.randint(1, 28):02}/{r.randint(1, 12):02}/2024"] * 9 + ["soon"]),
    "python": lambda r: r.choice(["3.1", "3.10", "3.9"]),
    "price": lambda r: r.choice([f"${r.randint(1, 40)}", f"(${r.randint(1, 9)},50)", "3", "free"]),
    "zone": lambda r: r.choice(["EU", "NA", "AS", ""]),
    "stars": lambda r: str(r.randint(1, 5)),
    "shop_id": lambda r: r.choice(["1", "2", "3", "3", "4", ""]),
    "y": lambda r: r.choice("pn"),
}


def sales(seed, size=40):
    rng = random.Random(seed)
    columns = {title: [cell(rng) for _ in range(size)] for title, cell in CELLS.items()}
    return pd.DataFrame({"id": [f"s{at}" for at in range(size)]} | columns)


def save(folder, sale):
    folder.mkdir(exist_ok=True)
    sale.to_csv(folder / "sale.csv", index=False, sep=";")
    (folder / "shop.csv").write_text("id,town\n1,Ely\n2,Rye\n3,Ely\n")
    return folder


def facts_on(database, keys):
    facts = database.program.facts
    rows = ((one, row) for one in facts.predicates for row in facts.spell(facts.table(one)))
    return {(one, *row) for one, row in rows if row[0] in keys}


def found(result):
    return {(frozenset(one.literals), *one.classes.items()) for one in result}


def load(folder, **options):
    return mrdm.load(folder, key="sale", class_column="y", **options)


@pytest.mark.parametrize("seed", range(6))
def test_any_rows_give_the_facts_that_they_gave_in_the_whole(seed, tmp_path):
    sale = sales(seed)
    whole = load(save(tmp_path / "whole", sale))
    result = mrdm.mine(whole, max_vars=2, min_support=0.2)
    result.save(stored := tmp_path / "result.jsonl")
    table = mrdm.features(whole, result).to_frame()
    for size in (1, 1, 2, 3, 10):
        rows = sale.sample(size, random_state=seed + size)
        rows = rows[random.Random(size).sample(list(rows), len(CELLS) + 1)]
        part, keys = mrdm.load(save(tmp_path / "part", rows), schema=stored), {*rows["id"]}
        assert facts_on(part, keys) == facts_on(whole, keys) != set()
        for data in (part, mrdm.load(tmp_path / "part")):
            assert mrdm.features(data, result).to_frame().equals(table.loc[list(rows["id"])])


@pytest.mark.parametrize("seed", range(4))
def test_sites_in_any_order_give_the_pooled_result(seed, tmp_path):
    sale = sales(seed).sort_values(["stars", "size", "day", "zone"][seed])
    pooled = load(save(tmp_path / "pooled", sale))
    cuts = [sale[:2], sale[2:9], sale[9:]]
    folders = [save(tmp_path / f"site{at}", rows) for at, rows in enumerate(cuts)]
    results = []
    for order in (folders, folders[::-1]):
        with ThreadPoolExecutor(1) as threads:
            sites = mrdm.Sites(order, key="sale", class_column="y")
            results.append(mrdm.mine(sites, max_vars=2, min_count=6, executor=threads, jobs=1))
    first, second = (one.language.bias for one in results)
    assert (first, first.schema) == (second, second.schema)
    assert (first.schema, first.cut_points) == (pooled.schema, pooled.bias.cut_points)
    assert {*first.modes} == {*pooled.bias.modes}
    expected = found(mrdm.mine(pooled, min_count=6, language=results[0]))
    assert found(results[0]) == found(results[1]) == expected


def test_sites_of_facts_pool_their_cut_points(tmp_path):
    for name, numbers in [("a", range(20)), ("b", range(100, 160))]:
        (tmp_path / name).write_text(
            "".join(f"k({name}{n}). w({name}{n}, {n}.5)." for n in numbers)
        )
    result = mrdm.mine(mrdm.Sites([tmp_path / "a", tmp_path / "b"], key="k"), jobs=1)
    assert list(result.language.bias.cut_points.values()) == [("100.5", "120.5", "140.5")]


def test_a_misfit_in_new_data_costs_only_itself(tmp_path, cli):
    (tmp_path / "train.csv").write_text("id,n,k,y\na,1,u,p\nb,2,u,p\nc,3,v,q\nd,4,v,q\n")
    (tmp_path / "test.csv").write_text("ID,n,more\nx,4,1\nx,four,1\n,3,2\n")
    result, table = tmp_path / "r.jsonl", tmp_path / "f.csv"
    cli("mine", tmp_path / "train.csv", "--key", "train", "--class", "y", "-o", result)
    said = cli("features", tmp_path / "test.csv", "--result", result, "-o", table).stderr
    for words in ("lacks train.k", "(1 cell: 'four')", "2 rows, such as row(2)", "train.more"):
        assert words in said
    frame = pd.read_csv(table, index_col=0)
    (column,) = [title for title in frame if title.endswith("(A,2)") and "least" in title][:1]
    assert frame[column].to_dict() == {"x": 1, "row(2)": 0, "row(3)": 1}


def test_parts_carry_the_schema(tmp_path):
    whole = load(save(tmp_path, sales(0)))
    parts = [mrdm.mine(one, min_count=1, max_vars=1) for one in mrdm.split(whole, 2)]
    assert mrdm.merge(parts).language.bias.schema == whole.schema


@pytest.mark.parametrize("as_facts", [False, True])
def test_the_transformer_learns_from_its_own_keys(as_facts):
    def language(others):
        ids = [f"k{at}" for at in range(20 + len(others))]
        values = [at + 0.5 for at in range(20)] + others
        if as_facts:
            facts = {"k": ids, "x": list(zip(ids, values, strict=True))}
            database = mrdm.load(facts=facts, key="k")
        else:
            child = pd.DataFrame({"k_id": ids, "x": values, "z": values})
            tables = {"k": pd.DataFrame({"id": ids, "x": values}), "child": child}
            database = mrdm.load(tables=tables, key="k")
        fitted = QueryFeatures(database, max_vars=2).fit(ids[:20])
        assert fitted.transform(ids).shape[0] == len(ids)
        bias = fitted.result_.language.bias
        return bias, bias.schema

    expected = language([])
    assert {*expected[0].cut_points.values()} == {("5.5", "10.5", "15.5")}
    assert language([1000.5 + at for at in range(30)]) == expected
    if not as_facts:
        assert language([f"word{at}" for at in range(30)]) == expected


def test_a_clone_keeps_its_output():
    from sklearn import clone, config_context

    database = mrdm.load(mrdm.example("family"))
    with config_context(transform_output="pandas"):
        copy = clone(QueryFeatures(database, max_vars=2).set_output(transform="default"))
        assert copy.database is database
        assert copy.fit_transform(["allen", "fred"]).shape[0] == 2


def test_a_schema_file_can_be_edited(tmp_path, cli):
    data, file = tmp_path / "t.csv", tmp_path / "schema.toml"
    data.write_text("id,day,zip,n\na,01/02/2024,1,5\nb,03/04/2024,2,6\nc,05/01/2024,3,7\n")
    assert "01/02/2024 may have the day or the month" in cli("mine", data, "--key", "t").stderr
    assert cli("mine", data, "--key", "t", "--ignore", "t.day").exit_code == 0
    text = cli("schema", data, "--key", "t", "-o", file).stdout
    assert text == file.read_text()
    assert "leaves its spelling open" in cli("mine", data, "--schema", file).stderr
    text = text.replace('"?"', '"month-first"').replace(
        'zip = { role = "id"', 'zip = { role = "number"'
    )
    file.write_text(text.replace('n = { role = "number"', 'n = { role = "ignored"'))
    database = mrdm.load(data, schema=file)
    assert database.count("t(A), t_day_since(A,'2024-03-04')") == 2
    assert database.count("t(A), t_zip_at_least(A,2)") == 2
    assert "t.n (ignored)" in database.notes[-1]
    for old, new, cause in [
        ("columns.n ", "columns.m ", "t has no column m"),
        ('"date"', '"day"', "role is 'id' or"),
        ("named_by", "name_by", "none of named_by"),
        ("}", "", "is not a schema"),
    ]:
        file.write_text(text.replace(old, new))
        with pytest.raises(mrdm.MrdmError, match=cause):
            mrdm.load(data, schema=file)


def test_a_schema_keeps_any_names(tmp_path):
    name, titles = 'a."b" #\n', ["x y", "x_y", "é\x7f", "=", "a+b"]
    tables = {name: pd.DataFrame([[1, 2, 3, 4, 5], [1, 3, 3, 4, 6]], columns=titles)}
    tables["c"] = tables[name].rename(columns={"x y": "p", "x_y": "q"})
    links = ["c.a+b=" + name + ".a+b"]
    schema = mrdm.load(tables=tables, key="c", links=links).schema
    (tmp_path / "s.toml").write_text("\n".join(schema_lines(schema)), "utf-8")
    assert from_data(to_data(schema)).links == schema.links
    assert mrdm.load(tables=tables, schema=read_schema(tmp_path / "s.toml")).schema == schema
    origins = {one.name: origin for one, origin in schema.origins().items()}
    assert origins["a_b_x_y_2"][:2] == (name, "x_y")


def test_a_result_of_release_0_1_0_gives_the_same_features(cli, tmp_path):
    options = [OLD / "data", "--key", "sale", "--class", "paid", "--result", OLD / "result.jsonl"]
    cli("features", *options, "-o", tmp_path / "features.csv")
    assert (tmp_path / "features.csv").read_text() == (OLD / "features.csv").read_text()
    assert "all counts agree" in cli("verify", *options).stdout
    result = mrdm.read_result(OLD / "result.jsonl")
    result.save(tmp_path / "again.jsonl")
    assert mrdm.read_result(tmp_path / "again.jsonl").language.bias.schema.old_modes


def test_a_mode_file_of_release_0_1_0_opens():
    database = mrdm.load(OLD / "data", OLD / "modes.pl")
    result = mrdm.read_result(OLD / "result.jsonl")
    assert database.bias == result.language.bias
    query = "sale(A), sale_day(A,'01/02/2024'), sale_shop_id(A,2)"
    frame = pd.read_csv(OLD / "data" / "sale.csv")
    assert database.count(query) == len(frame.query("day == '01/02/2024' and shop_id == 2")) > 0


@pytest.mark.filterwarnings("error::mrdm.MrdmWarning")
def test_new_rows_may_be_below_all_cut_points():
    train = mrdm.load(tables={"t": pd.DataFrame({"k": "k", "x": range(50)})}, key="t")
    new = mrdm.load(tables={"t": pd.DataFrame({"k": ["k"], "x": [0]})})
    assert mrdm.features(new, mrdm.mine(train)).to_frame().to_numpy().tolist() == [[1, 0, 0, 0]]


def test_the_schema_shows_the_way_to_each_table(cli, examples):
    text = cli("schema", examples / "tables", "--key", "loan").stdout
    assert "[tables.branch]  # 3 variables: loan - account - branch" in text


@pytest.mark.parametrize("size", [20, 300])
def test_names_at_many_sites_are_text_and_their_order_does_not_matter(size, tmp_path):
    rng = random.Random(size)
    rows = [(f"n{at}", rng.random(), f"c{at % 20}") for at in range(3 * size)]
    frame = pd.DataFrame(rows, columns=["who", "x", "clerk"])[["x", "who", "clerk"]]
    folders = [tmp_path / name for name in "abc"]
    for at, folder in enumerate(folders):
        folder.mkdir()
        frame[at * size :][:size].to_csv(folder / "t.csv", index=False)
    with ThreadPoolExecutor(1) as threads:
        first, second = (
            mrdm.mine(mrdm.Sites(order, key="t"), executor=threads, jobs=1)
            for order in (folders, folders[::-1])
        )
    bias, pooled = first.language.bias, mrdm.load(tables={"t": frame}, key="t")
    assert (bias, bias.schema) == (second.language.bias, pooled.schema)
    assert found(first) == found(second) == found(mrdm.mine(pooled, language=first))
    ((*points,),) = bias.cut_points.values()
    shares = [(frame["x"] < float(point)).mean() for point in points]
    assert shares == pytest.approx([0.25, 0.5, 0.75], abs=1 / 256 + 1 / len(frame))


def mine_sites(sites, tmp_path, **options):
    for at, tables in enumerate(sites):
        (tmp_path / str(at)).mkdir()
        for name, frame in tables.items():
            frame.to_csv(tmp_path / str(at) / f"{name}.csv", index=False)
    folders = mrdm.Sites(sorted(tmp_path.iterdir()), key="t")
    with ThreadPoolExecutor(1) as threads:
        return mrdm.mine(folders, executor=threads, jobs=1, **options)


def test_labels_that_each_site_has_once_are_labels_of_all(tmp_path):
    products = [f"p{at}" for at in range(200)]
    sites = [{"t": pd.DataFrame({"shop": shop, "product": products})} for shop in "abc"]
    result = mine_sites(sites, tmp_path, min_count=3)
    assert sorted(query.count for query in result) == [3] * 200 + [200] * 3 + [600]


def test_sites_may_spell_names_in_their_own_case(tmp_path):
    shop = pd.DataFrame({"id": [1, 2], "in town": ["y", "n"]})
    sale = pd.DataFrame({"shop_id": [1, 1, 2], "size": ["s", "m", "s"]})
    loud = {"Shop": shop.rename(columns=str.upper), "T": sale[::-1].rename(columns=str.upper)}
    result = mine_sites([{"shop": shop, "t": sale}, loud], tmp_path, min_count=1)
    alone = mrdm.mine(mrdm.load(tmp_path / "0", key="t"), min_count=1)
    assert {one.literals: one.count for one in result} == {
        one.literals: 2 * one.count for one in alone
    }


def test_two_columns_cannot_share_a_predicate():
    columns = {"a": {"role": "number"}, "b": {"role": "number", "predicate": "t_a"}}
    with pytest.raises(ValueError, match="two columns have the predicate t_a"):
        from_data({"tables": {"t": {"columns": columns}}})
