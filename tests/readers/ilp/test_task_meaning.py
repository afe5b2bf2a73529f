"""A task's calls are bound, and its settings count, as in its own system."""

import os
import subprocess
import sys
from fractions import Fraction

import numpy as np
import pytest

import mrdm
from mrdm import MrdmError, MrdmWarning
from mrdm.logic.program import TheoryBounds
from tests.readers.tasks import keys, modes, write

EXAMPLES = "pos(f(a)). pos(f(b)). neg(f(c))."
HEAD = "head_pred(f,1). type(f,(t,)).\n"


def popper(folder, bias, background, examples=EXAMPLES):
    return mrdm.load(write(folder, {"bias.pl": bias, "bk.pl": background, "exs.pl": examples}))


@pytest.mark.parametrize(
    ("rule", "directed", "count"),
    [
        ("p(X,N) :- v(X,N).", "p(-t,-n)", 3),
        ("p(X,N) :- v(X,M), N is M+1.", "p(-t,-n)", 3),
        ("p(X,N) :- v(X,N), !.", "p(+t,+n)", 3),
        ("p(X,N) :- once(v(X,N)).", "p(+t,+n)", 3),
        ("p(X,N) :- v(X,M), !, N = M.", "p(+t,-n)", 3),
        ("p(X,N) :- \\+ v(X,1), N = 2.", "p(+t,-n)", 2),
        ("p(X,N) :- aggregate_all(count, v(X,_), N).", "p(+t,-n)", 3),
        ("p(X,N) :- ( v(X,1) -> N = 1 ; N = 2 ).", "p(+t,-n)", 3),
        ("p(X,N) :- q(X), v(X,N). q(X) :- v(X,_), !.", "p(+t,-n)", 3),
        ("p(X,N) :- N > 1, v(X,N).", "p(-t,+n)", 2),
        ("p(_,1).", "p(+t,-n)", 3),
        ("p(X,N) :- maplist(v,[X],[N]).", "p(+t,-n)", 3),
        ("p(X,N) :- maplist([A,B]>>once(v(A,B)),[X],[N]).", "p(+t,+n)", 3),
        ("p(X,N) :- catch((v(X,N), N > 1, throw(x)), x, N = 2).", "p(+t,+n)", 1),
        ("p(X,N) :- c(v(X,_),N). c(G,N) :- aggregate_all(count,G,N).", "p(+t,-n)", 3),
        ("p(X,N) :- call(q,X,N). q(X,N) :- v(X,N), !.", "p(+t,+n)", 3),
    ],
)
def test_without_directions_what_a_rule_cannot_list_is_bound(tmp_path, rule, directed, count):
    bias = HEAD + "body_pred(v,2). body_pred(p,2). type(v,(t,n)). type(p,(t,n))."
    database = popper(tmp_path, bias, f"v(a,1). v(b,2). v(c,3). {rule}")
    assert modes(database)[1:] == [directed]
    assert database.count(f"f(A), v(A,B), p(A,{'B' if '+n' in directed else 'C'})") == count
    assert mrdm.verify(database, mrdm.mine(database, max_vars=3))


def test_without_directions_an_arithmetic_error_fails_only_its_own_inputs(tmp_path):
    bias = "head_pred(f,2). body_pred(r,3). type(f,(t,t)). type(r,(t,t,n))."
    background = "v(a,0). v(b,2). r(A,B,R) :- v(A,X), v(B,Y), R is X/Y."
    database = popper(tmp_path, bias, background, "pos(f(a,b)). pos(f(b,b)). neg(f(b,a)).")
    with pytest.warns(MrdmWarning, match=r"in 2 calls: r\(a,a,_\), r\(b,a,_\)"):
        assert database.covered("f(A,B), r(A,B,C)") == [("a", "b"), ("b", "b")]


def test_untyped_list_rules_take_the_types_that_reach_them(tmp_path):
    bias = "head_pred(f,2). body_pred(head,2). body_pred(tail,2). body_pred(empty,1)."
    background = "head([H|_],H). tail([_|T],T). empty([])."
    database = popper(tmp_path, bias, background, "pos(f([1,2],2)). neg(f([2,3,1],2)).")
    assert database.covered("f(A,B), tail(A,C), head(C,B), tail(C,D), empty(D)") == [("[1,2]", 2)]


def test_a_base_case_does_not_settle_a_type(tmp_path):
    bias = "head_pred(f,1). body_pred(len,2). body_pred(two,1). body_pred(empty,1)."
    background = "len([],0). len([_|T],N) :- len(T,M), N is M+1. two(2). empty([])."
    database = popper(tmp_path, bias, background, "pos(f([a,b])). neg(f([c])).")
    assert database.covered("f(A), len(A,B), two(B)") == [("[a,b]",)]


def test_untyped_arithmetic_takes_the_numbers_and_leaves_the_rest(tmp_path):
    bias = "head_pred(f,1). body_pred(v,2). body_pred(double,2). body_pred(big,1)."
    background = "v(a,4). v(b,5). v(c,1). double(X,Y) :- Y is 2*X. big(X) :- X > 6."
    database = popper(tmp_path, bias, background)
    assert database.covered("f(A), v(A,B), double(B,C), big(C)") == [("a",), ("b",)]


@pytest.mark.parametrize(
    ("bias", "expected"),
    [
        ("body_pred(P,1) :- c(P). c(P) :- d(P). d(P) :- e(P). e(p).", "p"),
        ("body_pred((p;q),1).", "p q"),
        ("body_pred(p,1;q,1).", "p q"),
        ("c(p;q;r). off(X) :- bad(X). bad(q). body_pred(P,1) :- c(P), not off(P).", "p r"),
        ("c(p,1). c(q,2). n(2..3). body_pred(P,A) :- c(P,N), n(N), P != r, A = N-1.", "q"),
        ("#const n=1. body_pred(r,n).", "r"),
    ],
)
def test_derived_bias(tmp_path, bias, expected):
    database = popper(tmp_path, f"head_pred(f,1). {bias}", "p(a). q(b). r(c).")
    assert sorted(mode.name for mode in database.bias.modes) == expected.split()


def test_a_bias_that_derives_for_ever_is_refused(tmp_path):
    with pytest.raises(MrdmError, match="still derive"):
        popper(tmp_path, HEAD + "n(0). n(X+1) :- n(X). body_pred(p,1) :- n(5).", "p(a).")


def test_poppers_bounds(tmp_path):
    bias = HEAD + "body_pred(p,1). "
    assert popper(tmp_path, bias, "p(a).").program.declared.theory == TheoryBounds(6)
    bias += "max_vars(3). max_body(2). max_clauses(5). enable_pi."
    database = popper(tmp_path, bias, "p(a).")
    assert database.program.declared.theory == TheoryBounds(3, 2, 5, wants_invention=True)
    assert mrdm.mine(database).language.max_vars == 3
    assert mrdm.mine(database, max_vars=2).language.max_vars == 2


@pytest.mark.parametrize(
    "count",
    [
        "#count{V : var_type(C,V,t)} != 1",
        "#count{V : clause_var(C,V), var_type(C,V,t)} > 1",
        "not #count{V : var_type(C,V,t)} = 1",
        "1 != #count{V : var_type(C,V,t)}",
    ],
)
def test_one_variable_of_a_type(tmp_path, count):
    bias, facts = HEAD + "body_pred(v,2). type(v,(t,n)).", "v(a,1). v(b,1). v(c,2). v(c,1)."
    free = mrdm.mine(popper(tmp_path, bias, facts), min_count=1)
    one = f":-\n clause(C),\n {count}."
    kept = mrdm.mine(popper(tmp_path, bias + one, facts), min_count=1)
    expected = {(str(query), query.count) for query in free if query.types.count("t") == 1}
    assert {(str(query), query.count) for query in kept} == expected
    assert len(kept) < len(free)


def test_every_published_popper_task_has_all_its_modes(shared):
    for task in sorted((shared / "data/popper").iterdir()):
        relations = mrdm.load(task).relations(6)
        assert {*relations.tables} == {*relations.bias.modes} != set(), task


def test_alephs_training_files_and_bounds(tmp_path):
    background = """:- modeh(1,f(+t)). :- modeb(1,p(+t)). p(a).
        :- set(train_pos,[one,'two.f']). :- set(clauselength,4). :- set(i,2). :- set(noise,1)."""
    files = {"t.b": background, "t.f": "f(z).", "t.n": "f(c).", "one.f": "f(a).", "two.f": "f(b)."}
    database = mrdm.load(write(tmp_path, files) / "t.b")
    assert keys(database) == {"a": "pos", "b": "pos", "c": "neg"}
    assert database.program.declared.theory.max_body == 3
    assert [note.split(": ")[-1] for note in database.notes if "not apply" in note] == ["noise"]
    assert keys(mrdm.load(tmp_path / "t.b", pos=tmp_path / "t.f")) == {"z": "pos", "c": "neg"}
    (tmp_path / "one.f").unlink()
    with pytest.raises(MrdmError, match=r"t\.b:2: train_pos names .*one, which is not a file"):
        mrdm.load(tmp_path / "t.b")


@pytest.mark.parametrize("head", [":- modeh(1,f(-c,+t)). :- modeb(1,p(+t)).", ""])
def test_alephs_dependent_argument_is_the_class(tmp_path, head):
    files = {"t.b": f"{head} :- set(dependent,1). p(a).", "t.f": "f(x,a). f(y,b)."}
    assert keys(mrdm.load(write(tmp_path, files))) == {"a": "x", "b": "y"}


def test_progols_question_mark():
    text = ":- modeh(1,f(+t))? :- modeb(1,\np(+t)) ? % why?\np(a). f(a). q('a)? b').\n:- f(b)?"
    assert keys(mrdm.load(text=text)) == {"a": "pos", "b": "neg"}


def test_key_chooses_among_the_examples(tmp_path):
    write(tmp_path, {"pos.pl": "g(a,b). f(a).", "neg.pl": "f(b). h(a)."})
    named = {"pos": tmp_path / "pos.pl", "neg": tmp_path / "neg.pl"}
    assert keys(mrdm.load(text="p(a).", key="f", **named)) == {"a": "pos", "b": "neg"}


@pytest.mark.parametrize("types", ["", "type(w(id,kg)). type(f(id,class))."])
@pytest.mark.parametrize("rmodes", ["rmode((w(+K,-W), W > 4)).", "rmode(w(+K,-W)). rmode(+W > 4)."])
def test_aces_comparisons_take_the_type_of_their_numbers(tmp_path, types, rmodes):
    settings = f"predict(f(+id,-class)). {types} {rmodes}"
    write(tmp_path, {"t.kb": "f(a,pos). f(b,neg). w(a,5). w(b,3).", "t.s": settings})
    assert mrdm.load(tmp_path).covered("f(A), w(A,B), B > 4") == [("a",)]


def test_aces_root_in_the_models_format(tmp_path):
    model = "begin(model({0})). {1}. top(x). red({2}). end(model({0})).\n"
    knowledge = model.format(1, "pos", "x") + model.format(2, "neg", "y")
    write(tmp_path, {"t.kb": knowledge, "t.s": "root(top(X)). rmode(red(+X))."})
    assert mrdm.load(tmp_path).covered("model(M), top(M,X), red(M,X)") == [(1,)]


def test_aces_models_keep_their_clauses_in_order(tmp_path):
    model = "begin(model({0})). {1} end(model({0})).\n"
    clauses = ["c(X) :- X = a. c(b).", "c(b). c(X) :- X = a.", "c(a) :- true. c(b)."]
    knowledge = "".join(map(model.format, (1, 2, 3), clauses, strict=False))
    write(tmp_path, {"t.kb": knowledge, "t.bg": "top(X) :- c(X), !.", "t.s": "rmode(top(#))."})
    assert mrdm.load(tmp_path).covered("model(M), top(M,a)") == [(1,), (3,)]


def test_aces_helpers_call_their_goals_in_the_model(tmp_path):
    knowledge = "c(x). begin(model(1)). c(a). end(model(1)). begin(model(2)). end(model(2))."
    background = """count(G,N) :- findall(x,G,L), length(L,N). twice(G) :- count(G,2).
        two :- twice(c(_)). n(N) :- two, N = 2. made(X) :- G =.. [c,X], G."""
    write(tmp_path, {"t.kb": knowledge, "t.bg": background, "t.s": "rmode(n(#))."})
    assert mrdm.load(tmp_path).covered("model(M), n(M,2)") == [(1,)]
    write(tmp_path, {"t.s": "rmode(c(-X)). rmode(made(+X))."})
    with pytest.raises(MrdmError, match=r"t\.bg:2 does not write out"):
        mrdm.mine(mrdm.load(tmp_path))


@pytest.mark.parametrize(
    "body", ["phrase(x,[a])", "phrase((x ; {fail}), [a])", "user:s(a)", "( s(a) | fail )"]
)
def test_aces_goals_of_any_form_are_called_in_the_model(tmp_path, body):
    knowledge = "begin(model(1)). s(a). end(model(1)). begin(model(2)). s(b). end(model(2))."
    background = f"x --> [T], {{s(T)}}. ok(y) :- {body}."
    write(tmp_path, {"t.kb": knowledge, "t.bg": background, "t.s": "rmode(ok(#))."})
    assert mrdm.load(tmp_path).covered("model(M), ok(M,y)") == [(1,)]


def test_a_number_in_a_model_is_not_a_models_id(tmp_path):
    knowledge = "begin(model(1)). v(5). end(model(1)). begin(model(2)). v(1). end(model(2))."
    files = {"t.kb": knowledge, "t.bg": "w(X) :- v(X).", "t.s": "rmode((w(X), X > 2))."}
    assert mrdm.load(write(tmp_path, files)).covered("model(M), w(M,X), X > 2") == [(1,)]


def test_modes_that_the_key_cannot_reach_are_named(tmp_path):
    bias = (
        HEAD
        + """body_pred(one,1). type(one,(n,)). direction(one,(out,)).
        body_pred(v,2). type(v,(t,n)). direction(v,(in,in))."""
    )
    with pytest.warns(MrdmWarning, match=r"use 2 modes, .*: one\(-n\), v\(\+t,\+n\)"):
        mrdm.mine(popper(tmp_path, bias, "one(1). v(a,1)."))


def test_the_default_threshold_lets_few_positives_in(tmp_path):
    examples = "".join(f"{'pos' if n < 15 else 'neg'}(f({n})).\n" for n in range(200))
    database = popper(tmp_path, "head_pred(f,1). body_pred(p,1).", "p(1). p(2).", examples)
    for data in (database, mrdm.Sites([tmp_path])):
        with pytest.warns(MrdmWarning, match="is 20, more than the 15 positives"):
            assert [query.count for query in mrdm.mine(data, jobs=1)] == [200, 2]


@pytest.mark.parametrize(
    "share", [2 / 3, np.float32(2 / 3), "2/3", 1 - 1 / 3, "0.6666666666666667"]
)
def test_a_float_is_the_nearest_simple_fraction(tmp_path, share):
    database = popper(tmp_path, HEAD + "body_pred(p,1).", "p(a). p(b).")
    result = mrdm.mine(database, min_support=share, max_vars=np.int64(2), distinct=np.True_)
    assert result.queries.header.min_support == Fraction(2, 3)
    result.save(tmp_path / "r.jsonl")
    assert [query.count for query in mrdm.read_result(tmp_path / "r.jsonl")] == [3, 2]


@pytest.mark.filterwarnings("ignore:.*arithmetic error")
@pytest.mark.parametrize(
    "rules",
    [
        "p(X,old) :- v(X,N), N > 1, !. p(_,young).",
        "p(X,Y) :- v(X,Y), !.",
        "p(X,Y) :- var(Y), v(X,Y).",
        "p(X,Y) :- v(X,N), Y is 2//N.",
        "p(X,Y) :- v(X,N), Y is 2//(N-2).",
        "p(X,Y) :- v(X,Y), 2//(Y-1) > 0.",
        "p(X,Y) :- q(X,Y). q(X,Y) :- v(X,Y), 2//(Y-2) < 0. q(X,Y) :- e(X,Z), q(Z,Y). e(c,a).",
    ],
)
@pytest.mark.parametrize("slot", ["#n", "-n"])
def test_an_exported_clause_covers_what_was_mined(tmp_path, cli, rules, slot):
    background = f"k(a). k(b). k(c). v(a,1). v(a,2). v(b,2). v(c,0). {rules}\n"
    declared = f":- modeh(1,k(+t)). :- modeb(*,v(+t,-n)). :- modeb(*,p(+t,{slot}))."
    result = mrdm.mine(mrdm.load(text=declared + background), min_count=1, max_vars=3)
    result.save(tmp_path / "r.jsonl")
    clauses = cli("show", tmp_path / "r.jsonl", "--format", "prolog", "--keep", "all").stdout
    (tmp_path / "all.pl").write_text(background + clauses)
    count = "aggregate_all(count, (k(K), once(mrdm_query(I,K))), N)"
    goal = f"forall((between(0,{len(result) - 1},I), {count}), writeln(N))"
    command = ["swipl", "-g", goal, "-t", "halt", tmp_path / "all.pl"]
    counts = subprocess.run(command, capture_output=True, text=True).stdout.split()
    assert counts == [str(query.count) for query in result]
    assert mrdm.verify(mrdm.load(text=declared + background), result)


@pytest.mark.filterwarnings("ignore:.*arithmetic error")
def test_an_exported_comparison_fails_on_what_is_not_a_number(tmp_path, cli):
    text = (
        ":- modeh(1,k(+t)). :- modeb(*,v(+t,-n)). :- modeb(*,+n > 1). k(a). k(b). v(a,2). v(b,x)."
    )
    mrdm.mine(mrdm.load(text=text), max_vars=2).save(tmp_path / "r.jsonl")
    assert "catch(>(B,1)" in cli("show", tmp_path / "r.jsonl", "--format", "prolog").stdout


def test_verify_uses_no_relation_of_the_search():
    text = ":- modeh(1,k(+t)). :- modeb(*,p(+t)). k(a). k(b). k(c). q(a). q(b). p(X) :- q(X)."
    database = mrdm.load(text=text)
    (table,) = database.relations(4).tables.values()
    table[1] = table[0]
    (difference,) = mrdm.verify(database, mrdm.mine(database)).differences
    assert difference.endswith("the count is 1, and Prolog finds 2")


def test_the_key_atom_is_shown_once():
    text = ":- modeh(1,e(+t,+t)). :- modeb(*,e(+t,-t)). e(a,b). e(b,a). e(b,c)."
    result = mrdm.mine(mrdm.load(text=text), max_vars=2)
    assert [*map(str, result)] == [*result.to_frame()["query"]] == ["e(A,B)", "e(A,B), e(B,A)"]


def test_numbers_that_may_name_two_kinds_of_thing_get_a_note():
    text = "".join(f"car({n}). shop({n},s{n % 2}). at({n},{21 - n}). " for n in range(1, 21))
    notes = mrdm.load(text=text, key="car").notes
    assert any("leave it open whether car/1 and shop/2" in note for note in notes)


def test_the_summary_says_that_sites_count_their_keys_separately(tmp_path, cli):
    text = ":- modeh(1,k(+t)). :- modeb(*,p(+t)). k(a). p(a). "
    write(tmp_path, {"a.pl": text, "b.pl": text + "k(b)."})
    said = cli("mine", "--sites", tmp_path / "a.pl", tmp_path / "b.pl", "--jobs", 1).stderr
    assert "count separately, even where they have the same name: 1 + 2" in said


def test_prolog_works_in_a_folder_that_the_locale_cannot_spell(tmp_path, examples):
    (tmp_path / "é").mkdir()
    command = [sys.executable, "-m", "mrdm", "query", examples / "family", "-q", "customer(X)"]
    plain = os.environ | {"LC_ALL": "C", "TMPDIR": str(tmp_path / "é")}
    assert "count: 4" in subprocess.run(command, env=plain, capture_output=True, text=True).stdout
