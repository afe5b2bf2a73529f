import random

import pytest

import mrdm

PEOPLE = range(30)
TRIPLES = [
    *((f"p{n}", "born in", f"t{n % 10}") for n in PEOPLE),
    *((f"t{n}", "in", f"c{n % 5}") for n in range(10)),
    *((f"p{n}", "citizen", f"c{n % 5}") for n in PEOPLE),
]
RULE = "citizen(P,C), 'born in'(P,T), in(T,C)"


def write(path, triples):
    path.write_text("".join("\t".join(one) + "\n" for one in triples))
    return path


def test_a_relation_is_explained_by_the_others(tmp_path):
    database = mrdm.load(write(tmp_path / "kg.txt", TRIPLES), key="citizen")
    result = mrdm.mine(database)
    assert result.classes == {"neg": 30, "pos": 30}
    assert result.language.max_vars == 3
    assert result.select()[0].classes == result.support(RULE).classes == {"neg": 0, "pos": 30}
    assert not any("citizen" in one for query in result for one in query.literals[1:])


def test_negatives_are_false_and_do_not_depend_on_the_order(tmp_path):
    keys = []
    for triples in TRIPLES, random.Random(0).sample(TRIPLES, len(TRIPLES)):
        database = mrdm.load(write(tmp_path / "kg.txt", triples), key="citizen")
        keys.append(set(database.covered("citizen(P,C)")))
    negatives = keys[0] - {(one, other) for one, name, other in TRIPLES if name == "citizen"}
    assert keys[0] == keys[1]
    assert sorted(one for one, _ in negatives) == sorted(f"p{n}" for n in PEOPLE)


@pytest.mark.filterwarnings("ignore::mrdm.MrdmWarning")
def test_neither_a_mode_nor_a_rule_reaches_the_key(tmp_path):
    text = """:- modeh(1, citizen(+e,+e)). :- modeb(1, citizen(+e,+e)). :- modeb(1, same(+e,+e)).
        :- dynamic citizen/2. same(A,B) :- citizen(A,B)."""
    result = mrdm.mine(mrdm.load(write(tmp_path / "kg.txt", TRIPLES), text=text))
    assert [query.count for query in result] == [60]


def test_a_split_folder_and_examples_of_ones_own(tmp_path):
    write(tmp_path / "train.txt", TRIPLES[:-2])
    test = write(tmp_path / "test.txt", TRIPLES[-2:])
    neg = write(tmp_path / "neg.txt", [("p0", "citizen", "c1")])
    assert mrdm.load(tmp_path, key="citizen").key_count == 2 * 28
    result = mrdm.mine(mrdm.load(tmp_path, key="citizen", pos=test, neg=neg))
    assert result.classes == {"neg": 1, "pos": 2}


def test_a_relation_as_the_class(tmp_path):
    with pytest.warns(mrdm.MrdmWarning, match="15 of the 45 keys have no citizen"):
        database = mrdm.load(write(tmp_path / "kg.txt", TRIPLES), class_column="citizen")
    assert mrdm.mine(database).classes == {f"c{n}": 6 for n in range(5)}


def test_n_triples(tmp_path):
    (path := tmp_path / "kg.nt").write_text(r"""# people
<http://x.org/a> <http://x.org/knows> _:b .
<http://x.org/a>  <http://www.w3.org/1999/02/22-rdf-syntax-ns#type> <http://x.org/P>.
_:b <http://x.org/name> "B\u00e9 \"the #1\" é."@en . # a nickname
_:b <http://y.org/name> "7"^^<http://www.w3.org/2001/XMLSchema#integer> .
""")
    database = mrdm.load(path, key="http://x.org/knows")
    assert ("http://x.org/a", "_:b") in database.covered("knows(A,B), type(A,'http://x.org/P')")
    assert database.count(r"""knows(A,B), 'http://x.org/name'(B,"Bé \"the #1\" é.")""") == 1
    assert database.count("""knows(A,B), 'http://y.org/name'(B,"7")""") == 1


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("kg.triples", "a\tr\tb\nc\tr\n", ":2: a triple is"),
        ("kg.triples", "a\tr\tb\nc\t\td\n", ":2: a triple is"),
        ("kg.nt", "<a> <r> <b> .\n<a> <r> <b> <g> .\n", ":2: this is not N-Triples"),
        ("kg.nt", "<a> <r> b .\n", ":1: this is not N-Triples"),
        ("kg.triples", "a\trs\tb\n", "no relation r; the nearest are rs"),
    ],
)
def test_faults(name, text, message, tmp_path):
    (tmp_path / name).write_text(text)
    with pytest.raises(mrdm.MrdmError, match=message):
        mrdm.load(tmp_path / name, key="r")


def test_types_and_literals_stay_constants(tmp_path):
    (path := tmp_path / "kg.nt").write_text("""
<http://x.org/a> <http://x.org/ns#type> <http://x.org/Cat> .
<http://x.org/b> <http://x.org/ns#type> <http://x.org/Cat> .
<http://x.org/c> <http://y.org/type> "pet" .
<http://x.org/a> <http://x.org/home> "Oslo" .
<http://x.org/c> <http://x.org/home> "Oslo" .
<http://x.org/b> <http://x.org/home> <http://x.org/Rome> .
""")
    result = mrdm.mine(mrdm.load(path, key="entity"), min_count=2, max_vars=1)
    assert {query.literals[1:]: query.count for query in result} == {
        (): 5,
        ("'http://x.org/ns#type'(A,'http://x.org/Cat')",): 2,
        ('home(A,"Oslo")',): 2,
    }


def test_a_blank_node_is_local_to_its_file(tmp_path):
    for name in "ab":
        (tmp_path / f"{name}.nt").write_text(f"_:n <x:{name}> <x:e> .\n_:n <x:r> <x:e> .\n")
    database = mrdm.load(tmp_path, key="entity")
    assert database.covered("entity(A), 'x:a'(A,B), 'x:r'(A,B)") == [("_:n",)]
    assert database.covered("entity(A), 'x:b'(A,B), 'x:r'(A,B)") == [("_:n/2",)]
    database = mrdm.load(tmp_path, key="x:r", pos=tmp_path / "b.nt")
    assert database.covered("'x:r'(A,B), 'x:b'(A,B)") == [("_:n/2", "x:e")]


def test_examples_of_entities(tmp_path):
    path = write(tmp_path / "kg.txt", TRIPLES)
    (pos := tmp_path / "pos.pl").write_text("entity(p0).\nentity(p1).\n")
    (neg := tmp_path / "neg.pl").write_text("entity(t0).\n")
    result = mrdm.mine(mrdm.load(path, key="entity", pos=pos, neg=neg))
    assert result.classes == {"neg": 1, "pos": 2}
    assert result.support("entity(A), citizen(A,B)").classes == {"neg": 0, "pos": 2}
    assert mrdm.load(path, pos=pos, neg=neg).key_count == 3
    with pytest.raises(mrdm.MrdmError, match="or triples if key= names"):
        mrdm.load(path, key="entity", pos=path)
