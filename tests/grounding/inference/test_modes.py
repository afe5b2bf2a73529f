import random
from dataclasses import replace

import pandas as pd
import pytest

import mrdm
from mrdm import MrdmError, MrdmWarning
from mrdm.grounding.inference.completion import complete
from mrdm.grounding.quantiles import draw_cut_points
from mrdm.logic.facts import Facts
from mrdm.logic.literals import Predicate
from mrdm.logic.modes import Mode, Role, Slot
from mrdm.logic.program import UNKNOWN_TYPE, Program

pytestmark = pytest.mark.filterwarnings("error::mrdm.MrdmWarning")

BANK = ["--key", "loan", "--class", "status"]
DISTRICTS = ["account.district_id=district.A1", "client.district_id=district.A1"]
FAMILY = """
    customer(al). customer(cy). customer(di). buys(al,pie). buys(cy,pie). buys(di,tea).
    parent(al,bo). parent(cy,bo). parent(di,eve). male(bo). female(eve).
"""


def modes(database):
    return set(map(str, database.bias.modes))


def counts(result):
    return {str(query): query.count for query in result}


def test_objects_and_categories_in_facts():
    assert modes(mrdm.load(text=FAMILY, key="customer")) == {
        "buys(+customer,#value)",
        "parent(+customer,-parent_2)",
        "male(+parent_2)",
        "female(+parent_2)",
    }


def test_whole_numbers_as_ids_and_as_amounts():
    people = range(1, 101)
    facts = {
        "person": people,
        "age": [(one, 20 + one % 40) for one in people],
        "knows": [(one, 1 + one * 7 % 100) for one in people],
    }
    assert modes(mrdm.load(facts=facts, key="person")) == {
        "age_at_least(+person,#number)",
        "knows(+person,-person)",
        "knows(-person,+person)",
    }


def test_likely_keys_are_listed():
    with pytest.raises(MrdmError, match="key=; likely keys are customer, "):
        mrdm.mine(mrdm.load(text=FAMILY))
    with pytest.raises(MrdmError, match="no predicate client; likely keys are customer"):
        mrdm.load(text=FAMILY, key="client")


def test_the_class_never_leaks():
    text = """
        k(a,red,pos). k(b,red,neg). k(c,blue,pos). p(a,x). p(b,x). p(c,y).
        good(X) :- k(X,_,pos).  marked(X) :- p(X,x).
    """
    database = mrdm.load(text=text, key="k")
    assert modes(database) == {"k(+k,#value,_)", "marked(+k)", "p(+k,#value)"}
    assert mrdm.mine(database, min_count=1).classes == {"neg": 1, "pos": 2}
    assert "k(+k,_,#value)" in modes(mrdm.load(text=text, key="k", class_column="2"))
    with pytest.warns(MrdmWarning, match="give the class away"):
        declared = FAMILY + ":- modeb(*, buys(+t,#i)). :- modeb(*, parent(+t,-c))."
        database = mrdm.load(text=declared, key="customer", class_column="buys")
    assert (str(database.bias.key), modes(database)) == ("customer(+t)", {"parent(+t,-c)"})


def test_keys_are_those_with_a_class():
    text = FAMILY + "grade(al,a). grade(cy,b). grade(bo,b)."
    with pytest.warns(MrdmWarning, match="1 of the 3 keys have no grade"):
        database = mrdm.load(text=text, key="customer", class_column="grade")
    for one in (database, mrdm.load(text=text + database.mode_file())):
        assert sorted(one.covered("customer(X)")) == [("al",), ("cy",)]


def test_unknown_types_come_from_constants_and_rules():
    program = mrdm.load(text=FAMILY + "son(X,Y) :- parent(X,Y), \\+ female(Y).").program
    given, new = Slot(Role.INPUT, UNKNOWN_TYPE), Slot(Role.OUTPUT, UNKNOWN_TYPE)
    program.key.set_head(Mode("customer", (given,)))
    program.declared.add_mode(Mode("son", (given, new)))
    program.declared.add_mode(Mode("male", (Slot(Role.INPUT, "child"),)))
    program.declared.add_mode(Mode("buys", (given, new)))
    complete(program, 5)
    program.declared.allowed = {Predicate("son", 2), Predicate("buys", 2)}
    assert modes(mrdm.Database(program)) == {"son(+customer,-child)", "buys(+customer,-buys_2)"}


@pytest.mark.parametrize(
    ("values", "bins", "expected"),
    [
        (range(100), 4, "25 50 75"),
        (range(100), 2, "50"),
        ([0] * 90 + list(range(1, 11)), 4, "1"),
        ([2.5, 1, "a", 1.0], 4, "1 2.5"),
        (["a"], 4, ""),
    ],
)
def test_quantiles_in_any_order(values, bins, expected):
    facts, spelt = Facts(), list(map(str, values))
    random.Random(1).shuffle(spelt)
    assert (
        " ".join(draw_cut_points(None, facts.number(spelt), Program(facts=facts), bins)) == expected
    )


@pytest.mark.parametrize("test", [">=", ">", "=<", "<"])
def test_thresholds_agree_with_prolog(test):
    values = [-3, 2, 2.0, 2.5, "none", 2**60, 2**60 + 1, 2**60 + 2]
    facts = {"k": range(len(values)), "w": [(at, "x", one) for at, one in enumerate(values)]}
    text = f"""
        :- modeh(1, k(+t)). :- modeb(*, cut(+t,#n)). :- cut_points(cut(+t,#n), [2, {2**60 + 1}]).
        cut(X,T) :- w(X,_,V), number(V), V {test} T"""
    ours, prologs = (mrdm.load(text=text + end, facts=facts) for end in (".", ", true."))
    assert ours.bias.definitions and not prologs.bias.definitions
    assert counts(mrdm.mine(ours, min_count=1)) == counts(mrdm.mine(prologs, min_count=1))


def test_other_data_and_parts_use_the_same_cut_points(monkeypatch):
    monkeypatch.delattr("mrdm.engine.rules.Workspace")

    def load(amounts, **options):
        return mrdm.load(tables={"t": pd.DataFrame({"amount": amounts})}, **options)

    train = load(range(0, 200, 10), key="t", bins=2)
    result = mrdm.mine(train)
    assert counts(result) == {"t(A)": 20, "t(A), t_amount_at_least(A,100)": 10}
    tested = mrdm.mine(load([99, 100, 500]), language=result)
    assert counts(tested) == {"t(A)": 3, "t(A), t_amount_at_least(A,100)": 2}
    parts = [mrdm.mine(part, min_count=1, language=result) for part in mrdm.split(train, 2)]
    assert counts(mrdm.merge(parts)) == counts(result)


def test_a_stored_definition_can_only_be_a_threshold():
    database = mrdm.load(text=FAMILY, key="customer")
    with pytest.raises(MrdmError, match="not the rule of a threshold"):
        database.relations(2, replace(database.bias, definitions=("male(X) :- buys(X,_).",)))


@pytest.mark.parametrize("again", [[], BANK, BANK[2:]])
def test_the_mode_file_gives_the_same_result(cli, examples, tmp_path, again):
    data, file = examples / "tables", tmp_path / "modes.pl"
    file.write_text(cli("modes", data, *BANK).stdout)
    assert "Links: " in cli("mine", data, *BANK, "-o", tmp_path / "a").stderr
    cli("mine", data, file, *again, "-o", tmp_path / "b")
    assert (tmp_path / "a").read_text() == (tmp_path / "b").read_text()
    assert cli("modes", data, file, "-o", file).exit_code == 2


@pytest.mark.parametrize(
    ("path", "options", "wanted", "unwanted"),
    [
        ("tables/chinook.sqlite", ["Customer"], "genre_name(+genre,#value)", "-customer"),
        ("tables/financial", ["loan", "status"], "loan_duration(+loan,#value)", "birth"),
        (
            "tables/financial",
            ["loan", "status", DISTRICTS],
            "client_district_id(+client,-district)",
            "+district)",
        ),
        ("tables/mutagenesis", ["molecule", "mutagenic"], "bond_btype(+bond,#value)", "mutagenic"),
        ("uwcse/facts.pl", ["student"], "publication(+title,-person)", "sameperson"),
    ],
)
def test_public_data(shared, path, options, wanted, unwanted):
    path = shared / "data" / path
    database = mrdm.load(path, **dict(zip(["key", "class_column", "links"], options, strict=False)))
    assert wanted in modes(database)
    assert not any(unwanted in mode for mode in modes(database))
    assert mrdm.load(path, text=database.mode_file()).bias == database.bias
    assert mrdm.verify(database, mrdm.mine(database, min_support=0.25), sample=100)


def test_a_short_table_numbers_its_own_rows():
    text = "".join(f"student({n}). takes({n}, {n % 6 + 1})." for n in range(1, 31))
    text += "".join(f"level({n}, {'hard' if n < 3 else 'easy'})." for n in range(1, 7))
    found = {str(one): one.count for one in mrdm.mine(mrdm.load(text=text, key="student"))}
    assert found["student(A), takes(A,B), level(B,easy)"] == 20
    assert not any("level(A" in query for query in found)


@pytest.mark.parametrize("types", ["", "type(f,(t,))."])
@pytest.mark.parametrize(
    "body",
    [
        "w(X,W), V is 2*W",
        "findall(N, (w(X,W), between(1,W,N)), L), length(L,V)",
        "aggregate_all(sum(W), w(X,W), V)",
    ],
)
def test_a_comparison_takes_the_type_that_a_rule_gives(tmp_path, types, body):
    (tmp_path / "bias.pl").write_text(f"head_pred(f,1). body_pred(v,2). body_pred(big,1). {types}")
    (tmp_path / "exs.pl").write_text("pos(f(a)). pos(f(b)). neg(f(c)). neg(f(d)).")
    background = f"w(a,6). w(b,9). w(c,2). w(d,1). v(X,V) :- {body}. big(V) :- V > 5."
    (tmp_path / "bk.pl").write_text(background)
    theory = mrdm.learn(mrdm.load(tmp_path), exact=True)
    assert (theory.errors, [*map(str, theory.clauses[0].body)]) == (0, ["v(A,B)", "big(B)"])
