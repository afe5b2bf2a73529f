import random
from functools import partial

import numpy as np
import pytest

from mrdm.api.loading import load
from mrdm.errors import MrdmError, MrdmWarning, SourceError
from mrdm.logic.terms import spell
from mrdm.syntax.grammar import parse_clauses
from mrdm.syntax.limits import Fault
from mrdm.syntax.operators import Operators
from mrdm.syntax.parser import parse_constant
from mrdm.syntax.priorities import build_term
from mrdm.syntax.scanner import Scanner
from tests.constants import random_term
from tests.readers.tasks import keys


def stated(database):
    facts = database.program.facts
    return {
        predicate.name: list(map(tuple, facts.spell(facts.table(predicate))))
        for predicate in facts.predicates
    }


def test_facts_as_people_type_them():
    text = """% a comment with a ' and a full stop.
        p(a, 1.50).  q('New York').p( 'a' ,
            -2 ) . /* p(no, 0). */ flag.
        p(b, /* why. */ [x, 'y. ']).% end
        q("s").\u00a0q(0'.). q(0''').q(é).
        a = b."""
    assert stated(load(text=text)) == {
        "p": [("a", "1.5"), ("a", "-2"), ("b", "[x,'y. ']")],
        "q": [("'New York'",), ('"s"',), ("46",), ("39",), ("é",)],
        "flag": [()],
        "=": [("a", "b")],
    }


def test_random_facts_read_back_and_take_the_fast_path():
    rng = random.Random(4)
    layout = ["", " ", "\n", "\t", " % c'.\n", " /* ). ' */ "]
    expected, text = {}, ""
    for _ in range(800):
        name = rng.choice(["p", "q", "'R s'"])
        row = tuple(spell(random_term(rng, 2)) for _ in range(len(name)))
        expected.setdefault(name, []).append(row)
        cells = (rng.choice(layout) + cell + rng.choice(layout) for cell in row)
        text += f"{name}({','.join(cells)}){rng.choice(layout)}.{rng.choice(layout[1:])}"
    assert stated(load(text=text)) == expected
    assert not len(Scanner(text).scan().others)


def test_what_the_scanner_takes_as_it_stands_is_spelt_so():
    rng = random.Random(3)
    numbers = ["".join(rng.choices("-.000019", k=rng.randint(1, 18))) for _ in range(20_000)]
    atoms = [
        "'" + "".join(rng.choices("aaZ_ 1=<é", k=rng.randint(0, 3))) + "'" for _ in range(2000)
    ]
    cut = Scanner("".join(f"p({one}).\n" for one in numbers + atoms)).scan()
    usual = cut.pieces.texts({*range(cut.pieces.size)} - {*cut.unusual})
    assert len(usual) > 500
    assert list(map(parse_constant, usual)) == usual


def test_a_name_with_and_without_quotes_keeps_the_order():
    assert stated(load(text="p(a). 'p'(b). p(X). p(c).")) == {"p": [("a",), ("b",), ("c",)]}


@pytest.mark.filterwarnings("ignore::mrdm.errors.MrdmWarning")
def test_the_scanner_agrees_with_the_grammar_on_damaged_text():
    rng = random.Random(5)
    clean = (
        "p(a,'b c')? \np(0'a, 1.5e3). p([1|b],\"s\\\"\"). % c\n"
        "p(f(-1),'\\x41\\'). /* d */ p(é,-).\n"
    )
    accepted = 0
    for _ in range(1500):
        chars = list(clean)
        for _ in range(rng.randint(1, 2)):
            chars[rng.randrange(len(chars))] = rng.choice(["", *"'\"\\()[].,%/*? \n0_X\0`"])
        text = "".join(chars)
        try:
            terms = [build_term(row, text, Operators()) for row in parse_clauses(text)]
        except Fault:
            with pytest.raises(SourceError):
                load(text=text)
            continue
        if not any(char in text for char in "X_") and all(term[0] == "p" != term for term in terms):
            facts = load(text=text).program.facts
            rows = [tuple(row) for one in facts.predicates for row in facts.spell(facts.table(one))]
            expected = [tuple(map(spell, term.args)) for term in terms]
            assert sorted(rows, key=len) == sorted(expected, key=len), text
            accepted += 1
    assert accepted > 100


def test_the_shortcut_for_examples_agrees_with_the_grammar(tmp_path):
    rng = random.Random(7)
    gap = partial(rng.choice, ["", "", "", " ", "\n", "/* ) */"])
    text = "".join(
        f"{rng.choice(['pos', 'neg'])}({gap()}f({number},{gap()}{spell(random_term(rng, 2))})"
        f"{gap()}){gap()}.\n"
        for number in range(400)
    )
    terms = [build_term(row, text, Operators()) for row in parse_clauses(text)]
    (tmp_path / "examples.pl").write_text(text, "utf-8")
    database = load(text=":- modeh(1, f(+n,+t)).", pos=tmp_path / "examples.pl")
    assert keys(database) == {",".join(map(spell, one.args[0].args)): one.name for one in terms}
    assert len(Scanner(text, True).scan().others) == 0


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig"])
def test_line_ends_and_byte_order_marks(tmp_path, newline, encoding):
    (tmp_path / "a.pl").write_text("p(é). % one\np(b).\n", encoding, newline=newline)
    assert stated(load(tmp_path)) == {"p": [("é",), ("b",)]}


@pytest.mark.parametrize("encoding", ["latin-1", "utf-16"])
def test_other_encodings_are_named(tmp_path, encoding):
    (tmp_path / "a.pl").write_text("p(é).\n", encoding)
    with pytest.raises(SourceError, match=r"a\.pl:1: this is not UTF-8"):
        load(tmp_path)


def test_ids_with_underscores_stay_apart_with_one_warning():
    with pytest.warns(MrdmWarning, match="1_11") as caught:
        assert stated(load(text="p(1_11). p(11_1). p(111).")) == {
            "p": [("'1_11'",), ("'11_1'",), ("111",)]
        }
    assert len(caught) == 1
    with pytest.warns(MrdmWarning, match="1_11"):
        load(text="p([a, 1_11]).")
    with pytest.warns(MrdmWarning, match="1_000"):
        load(text="p(X) :- X < 1_000.")


@pytest.mark.parametrize(
    ("text", "place", "cause"),
    [
        ("p(a).\np(b)\np(c).", "2:5", "full stop or a comma is missing"),
        ("p(a).\np(b)", "2:5", "full stop is missing"),
        ("p(a),\np(b).", "1", "not a comma"),
        ("p(é). Parent(a, b).", "1:7", "write parent or 'Parent'"),
        ("\nhas-red-car(a).", "2", "write has_red_car or 'has-red-car'"),
        ("p (a).", "1:2", "no space"),
        ("p(new york).", "1:7", "needs quotes"),
        ("p(2nd).", "1:4", "needs quotes"),
        ("p(a.b).", "1:4", "needs quotes"),
        ("p(o'brien).\np(o'neil).", "1:4", "quote in it"),
        ("p(a).\np('b).\np(c).", "2:3", "never closed"),
        ("p(a). /* p(b).", "1:7", "never closed"),
        ("p(a.\np(b).", "1:2", "not closed"),
        ("p(a)).", "1:5", "no opening bracket"),
        ("p(a,,b).", "1:5", "argument is missing"),
        ("p('C:\\data').", "1:3", "write a backslash as"),
        ("p(\u2018a\u2019).", "1:3", "typographic"),
        ("p(X) :- q(X), .", "1:13", "must follow"),
        ("p(a = b = c).", "1:9", "priority"),
        ("p(a).\n42.", "2", "not a fact"),
        ("\n:- modeb(1, p(+Person)).", "2", "cannot be a type"),
        (":- modeh(1, p(+a)).\n:- modeh(1, q(+a)).", "2", "just one key"),
        (":- modeh(1, p(#a)).", "1", "needs an argument"),
        (":- keys(p).", "1", "keys takes"),
        (":- [missing].", "1", "no file missing.pl"),
    ],
)
def test_mistakes_get_their_place_and_cause(text, place, cause):
    with pytest.raises(SourceError) as caught:
        load(text=text)
    assert str(caught.value).startswith(f"<text>:{place}: ")
    assert cause in caught.value.message


def test_a_syntax_error_shows_a_caret():
    with pytest.raises(SourceError) as caught:
        load(text="p(a).\np(é, b c).")
    assert str(caught.value).splitlines()[1:] == ["    p(é, b c).", "           ^"]


def test_a_file_of_capitalised_constants_is_refused_as_it_is_read():
    with pytest.raises(SourceError, match="<text>:1: Ann0 starts with a capital"):
        load(text="".join(f"p(Ann{number}).\n" for number in range(5000)))


def test_declared_operators():
    database = load(text=":- op(700, xfx, likes).\nann likes tea. p(a likes b).")
    assert stated(database) == {"likes": [("ann", "tea")], "p": [("likes(a,b)",)]}


def test_modes_need_no_directive_mark():
    assert str(load(text="modeh(1, p(+a)). modeb(*, q(+a, #b)).").bias.modes[0]) == "q(+a,#b)"


def test_includes_are_relative_and_read_once(tmp_path):
    (tmp_path / "sub").mkdir()
    (tmp_path / "main.pl").write_text(":- [sub/b, 'sub/c.pl'], use_module(library(lists)).")
    (tmp_path / "sub/b.pl").write_text(":- ensure_loaded(c). p(b).")
    (tmp_path / "sub/c.pl").write_text("p(c).")
    (tmp_path / "notes.txt").write_text("not data")
    database = load(tmp_path, tmp_path / "main.pl")
    assert [path.name for path in database.files] == ["main.pl", "b.pl", "c.pl"]
    assert stated(database) == {"p": [("c",), ("b",)]}


def test_include_cycles_and_long_chains_are_refused(tmp_path):
    for number in range(60):
        (tmp_path / f"f{number}.pl").write_text(f":- [f{number + 1}].")
    with pytest.raises(SourceError, match="at most 50 deep"):
        load(tmp_path / "f0.pl")
    (tmp_path / "f2.pl").write_text(":- [f0].")
    with pytest.raises(SourceError, match=r"f0\.pl includes f1\.pl includes f2\.pl includes f0"):
        load(tmp_path / "f0.pl")


def test_directives_are_never_run(tmp_path):
    marker = tmp_path / "ran"
    text = f":- modeh(1, k(+t)). k(X) :- p(X). p(a).\n:- initialization(tell('{marker}'))."
    with pytest.warns(MrdmWarning, match=r"skipped initialization \(line 2\)"):
        assert load(text=text).count("k(X)") == 1
    assert not marker.exists()


def test_missing_input_is_named(tmp_path):
    with pytest.raises(MrdmError, match="no file or folder"):
        load(tmp_path / "none.pl")
    with pytest.raises(MrdmError, match="no data file"):
        load(tmp_path)


def test_python_facts():
    expected = {"'P q'": [("'Ann'", "1"), ("'1'", "[2.5,true]")], "r": [("a",)]}
    rows = [("Ann", np.int64(1)), ("1", [np.float32(2.5), True])]
    assert stated(load(facts={"P q": rows, "r": ["a"]})) == expected
    assert stated(load(facts=[*(("P q", *row) for row in rows), ("r", "a")])) == expected


@pytest.mark.parametrize(
    "facts", [{"p": [None]}, {"p": "ab"}, ["p(a)"], [("p",)], {"p": ["\ud800"]}]
)
def test_bad_python_facts(facts):
    with pytest.raises(MrdmError):
        load(facts=facts)
