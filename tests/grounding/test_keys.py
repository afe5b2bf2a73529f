from dataclasses import replace

import pytest

import mrdm
from mrdm.api.loading import load
from mrdm.errors import MrdmError, MrdmWarning
from mrdm.syntax.parser import parse_mode


def keys_of(text, bias=None):
    relations = load(text=text).relations(3, bias)
    classes = [(relations.classes or [None])[number] for number in relations.key_classes]
    names = [" ".join(relations.constants[cell] for cell in row) for row in relations.keys]
    return list(zip(names, classes, strict=True))


@pytest.mark.parametrize(
    ("text", "keys"),
    [
        (":- modeh(1, k(+t,+t)). k(a,b). k(a,b). k(b,b).", [("a b", None), ("b b", None)]),
        (":- modeh(1, k(#c,+t)). k(pos,a). k(neg,b). k(pos,a).", [("a", "pos"), ("b", "neg")]),
        (":- modeh(1, k(+t,_,x)). k(a,1,x). k(a,2,x). k(b,1,y).", [("a", None)]),
        (":- modeh(1, k(+t)). k(X) :- p(X,_). p(a,1). p(a,2).", [("a", None)]),
        (":- modeh(1, k(+t)). :- keys(own/2). k(a). k(b). own(b,pos).", [("b", "pos")]),
        (":- modeh(1, k(+t)). :- keys(own/1). :- dynamic own/1. k(a).", []),
    ],
)
def test_keys_and_classes(text, keys):
    assert keys_of(text) == keys


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("p(a).", "does not say what to count"),
        (
            ":- modeh(1, drugs(+t)). drug(a).",
            r"no keys: drugs/1 is not defined \(did you mean drug/1",
        ),
        (":- modeh(1, k(+t,#c)). k(a,pos). k(a,neg).", r"k\(a\) has two classes, pos and neg"),
        (":- modeh(1, k(+t)). :- keys(p/3). p(a,b,c).", "at most a class"),
        (":- modeh(1, k(+t)). k(a). :- cut_points(p(+t,#n), [1]).", "not declared with modeb"),
    ],
)
def test_bad_keys(text, message):
    with pytest.raises(MrdmError, match=message):
        keys_of(text)


def test_modes_without_facts_are_skipped_but_stay_in_the_language():
    database = load(text=":- modeh(1, k(+t)). k(a). buys(a,b,c).\n:- modeb(*, buys(+t,#i)).")
    with pytest.warns(MrdmWarning, match=r"<text>:2: skipped .* mean buys/3") as caught:
        relations = database.relations(2)
        database.relations(3)
    assert len(caught) == 1
    assert (relations.tables, relations.bias.modes) == ({}, (parse_mode("buys(+t,#i)"),))


def test_a_stored_bias_replaces_the_declared_one():
    mode = parse_mode("w_at_least(+t,#n)")
    bias = replace(
        load(text=":- modeh(1, k(+t,#c)).").bias,
        modes=(mode,),
        cut_points={mode: ("2", "9")},
        definitions=("w_at_least(X,N) :- w(X,W), W >= N.",),
    )
    text = "k(a,pos). k(b,neg). w(a,1). w(b,3). :- modeb(*, w(+t,#n))."
    relations = load(text=text).relations(2, bias)
    assert relations.bias == bias
    assert [[relations.constants[cell] for cell in row] for row in relations.tables[mode]] == [
        ["b", "2"]
    ]
    assert keys_of(text, bias) == [("a", "pos"), ("b", "neg")]
    with pytest.warns(MrdmWarning, match="w_at_least"):
        assert not load(text="k(a).").relations(2, bias).tables


def test_a_part_says_what_it_serves():
    assert load(text=":- max_vars_served(5). :- max_vars_served(4).").max_vars_served == 4
    assert load(text="p(a).").max_vars_served is None


def test_a_class_that_is_an_id():
    def keys(count):
        facts = {"k": [(n, n) for n in range(count)], "p": [0, 1, 2]}
        database = mrdm.load(text=":- modeh(1, k(+k, #c)). :- modeb(1, p(+k)).", facts=facts)
        return mrdm.mine(database, min_count=1).keys

    with pytest.warns(MrdmWarning, match="the 30 keys have 30 different classes"):
        assert keys(30) == 30
    with pytest.warns(MrdmWarning), pytest.raises(MrdmError, match="10,001 classes; the limit is"):
        keys(10_001)
