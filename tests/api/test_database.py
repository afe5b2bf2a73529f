import pickle
import random
import re
from collections import Counter
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from operator import methodcaller

import pytest

from mrdm.api.loading import example, load
from mrdm.errors import MrdmError
from mrdm.logic.language import Language
from mrdm.logic.literals import Literal
from tests import definition


@pytest.fixture(scope="module")
def family():
    return load(example("family"))


def test_queries_on_the_family(family):
    query = "customer(X), parent(X, Y), male(Y)."
    assert (family.count(query), family.support(query)) == (2, 0.5)
    assert family.covered(query) == [("allen",), ("carol",)]
    assert family.answers(["customer(X)", "parent(X,Y)", "male(Y)"]) == [
        {"X": "allen", "Y": "bill"},
        {"X": "allen", "Y": "jim"},
        {"X": "carol", "Y": "bill"},
    ]
    assert family.closure(query) == ("customer(X)", "parent(X,Y)", "male(Y)", "buys(X,pizza)")
    assert family.count("male(Y), parent(X,Y), customer(X)") == 2
    assert family.count("customer(X), buys(X, tea)") == 0
    two = "customer(X), parent(X,_), parent(X,_)"
    assert (family.count(two), family.count(two, distinct=True)) == (4, 2)
    assert family.answers(two, distinct=True) == [{"X": "allen"}, {"X": "fred"}]


@pytest.mark.parametrize(
    ("query", "message"),
    [
        ("customer(X), male(Y)", r"male\(Y\) is not linked"),
        ("customer(X), parent(X,Y), parent(Z,Y)", r"parent\(Z,Y\) is not linked"),
        ("customer(X), male(X)", r"male\(X\) fits no mode, since X is of type person"),
        ("customer(X), buys(X,Y)", r"buys\(X,Y\) fits no mode.*buys\(\+person,#item\)"),
        ("customer(X), shell(X)", r"shell\(X\) fits no mode"),
        ("parent(X,Y)", r"needs the key atom.*customer\(A\)"),
        ("customer(X), X", "not a literal"),
        ("customer(X) male(X)", "<query>:1:12"),
        ("", "nothing to read"),
        ("customer(X)" + ", parent(X,_)" * 64, "limit is 64"),
    ],
)
def test_queries_outside_the_language_are_refused(family, query, message):
    with pytest.raises(MrdmError, match=message):
        family.count(query)


def test_a_lone_variable_may_stand_for_a_projected_column():
    database = load(text=":- modeh(1,k(+t)). :- modeb(*,p(+t,_)). k(a). k(b). p(a,1). p(a,2).")
    assert database.answers("k(K), p(K,Any)") == [{"K": "a"}]
    with pytest.raises(MrdmError, match="fits no mode"):
        database.count("k(K), p(K,K)")


def test_databases_do_not_see_each_other():
    rules = ":- modeh(1, k(+t)). k(X) :- p(X). k(X) :- k(X)."
    databases = [load(text=rules, facts={"p": range(size)}) for size in range(1, 7)]
    with ThreadPoolExecutor(3) as pool:
        assert list(pool.map(methodcaller("count", "k(X)"), databases * 2)) == [*range(1, 7)] * 2


def test_a_used_database_can_go_to_another_process(family):
    count = methodcaller("count", "customer(X), buys(X,cake)")
    assert count(family) == count(pickle.loads(pickle.dumps(family))) == 2
    with ProcessPoolExecutor(1) as pool:
        assert pool.submit(count, family).result(timeout=60) == 2


@pytest.mark.filterwarnings("ignore::mrdm.errors.MrdmWarning")
@pytest.mark.parametrize("seed", range(120))
def test_counts_and_closures_follow_the_definition(seed):
    case, rng = definition.random_case(seed), random.Random(seed)
    key = Literal("key", tuple(range(len(case.key_types))))
    types = (*case.key_types, *rng.choices("sst", k=case.max_vars - len(case.key_types)))
    literals = definition.language_literals(case, types)
    rows = definition.answer_types(case, types, literals)
    pools = [
        sorted(held, key=str) for _, held in sorted(rows, key=lambda row: sorted(map(str, row[1])))
    ]
    drawn = (rng.sample(pool, min(len(pool), rng.randint(1, 5))) for pool in pools * 3)
    queries = [query for query in drawn if definition.in_language(case, types, literals, query)][
        -25:
    ]

    # The same relations, each behind a rule that can only be called with its inputs bound.
    text = case.text
    if seed % 2:
        for name, facts in case.facts.items():
            args = ",".join("ABCD"[: len(min(facts))])
            text = text.replace(f"\n{name}(", f"\nstated_{name}(")
            text += f"{name}({args}) :- true, stated_{name}({args}).\n"
    database = load(text=text)
    language = Language(database.bias, case.max_vars, case.distinct)
    typed = [((key, *map(as_literal, query)), types) for query in queries]
    for query, (own, _), check in zip(queries, typed, database.check(language, typed), strict=True):
        answers = [(owner, held) for owner, held in rows if held >= set(query)]
        classes = Counter(case.keys[owner] for owner in {owner for owner, _ in answers})
        closure = frozenset.intersection(*(held for _, held in answers))
        names = sorted(set(case.keys.values()) - {None})
        assert check.count == classes.total()
        assert check.class_counts == tuple(classes[name] for name in names)
        assert set(check.added) == set(map(as_literal, closure - set(query)))
        assert database.count(list(map(str, own)), distinct=case.distinct) == check.count


def as_literal(literal):
    name, args = literal
    return Literal(name, tuple(None if arg == "_" else arg for arg in args))


def test_the_mutagenesis_example():
    database = load(example("mutagenesis"))
    relations = database.relations(4)
    assert (relations.classes, Counter(relations.key_classes.tolist())) == (
        ("neg", "pos"),
        {0: 63, 1: 125},
    )
    assert [len(table) for table in relations.tables.values()] == [4893, 5243]
    nitro = "drug(D), atm(D,N,n), bond(D,N,O,2), bond(D,N,P,2), atm(D,O,o)"
    assert database.count(nitro, distinct=True) == 188
    assert "atm(D,P,o)" in database.closure(nitro, distinct=True)


def test_the_query_command(cli, examples):
    query = "customer(X), parent(X,Y), male(Y)"
    done = cli("query", examples / "family", "--query", query, "--closure", "--answers")
    assert done.stdout.splitlines()[:5] == [
        "count: 2 of 4 keys",
        "support: 0.5",
        "closure: customer(X), parent(X,Y), male(Y), buys(X,pizza)",
        "answers: 3",
        "X = allen, Y = bill",
    ]
    assert "family.pl" in done.stderr
    refused = cli("query", examples / "family", "--query", "customer(X), male(Y)")
    assert (refused.exit_code, refused.stdout) == (2, "")


def test_the_frequencies_that_warmr_printed(shared, cli):
    folder = shared / "data/warmr/bongard-keys"
    files = folder / "bongard.kb", shared / "cases/bongard/bias.pl"
    printed = re.findall(
        r"freq\(\d+,\d+,\[(.*)\],(.*)\)", (folder / "bongard.out.warmr").read_text()
    )
    assert len(printed) == 40
    for query, frequency in printed:
        done = cli("query", *files, "--query", query.replace("bongard(A,B)", "picture(A)"))
        assert done.stdout.startswith(f"count: {round(float(frequency) * 392)} of 392 keys\n")


@pytest.mark.parametrize("name", ["links", "ignore", "as_of", "pos", "neg"])
def test_none_leaves_an_option_out(name):
    plain = load(example("tables"), key="loan")
    assert load(example("tables"), key="loan", **{name: None}).bias == plain.bias
