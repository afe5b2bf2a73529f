import random
import subprocess

import pytest

from mrdm.errors import MrdmError, SourceError
from mrdm.logic.constants import atom, from_python, to_python
from mrdm.logic.literals import Literal
from mrdm.logic.modes import Mode, Role, Slot
from mrdm.logic.terms import spell
from mrdm.syntax.parser import parse_constant, parse_literal, parse_mode, parse_term
from tests.constants import random_constant, random_term


@pytest.mark.parametrize(
    ("text", "spelling"),
    [
        ("'a'", "a"),
        ("'1'", "'1'"),
        ("1.50", "1.5"),
        ("007", "7"),
        ("-0", "0"),
        ("-0.0", "-0.0"),
        ("1e3", "1000.0"),
        ("-2.5E-7", "-2.5e-7"),
        ("0'a", "97"),
        ("0'''", "39"),
        ("0x1F", "31"),
        ("1_11", "'1_11'"),
        ("123456789012345678901234567890", "123456789012345678901234567890"),
        ("'it''s'", r"'it\'s'"),
        (r"'\x41\\u00e9\101\'", "'AéA'"),
        ("'two\nlines'", r"'two\nlines'"),
        ('"text"', '"text"'),
        ("`ab`", "[97,98]"),
        ("'éclair'", "éclair"),
        ("東京", "東京"),
        ("[ a , 'b' | [ 1.0 ] ]", "[a,b,1.0]"),
        ("'[|]'(a,[])", "[a]"),
        ("'[]'", "'[]'"),
        ("2020-01-02", "2020-1-2"),
        ("-(a,-(b,c))", "a-(b-c)"),
        ("- 1", "'-'(1)"),
        ("1 - -1", "1-(-1)"),
        ("1+2*3", "1+'*'(2,3)"),
        ("2^3^4", "'^'(2,'^'(3,4))"),
        ("(a,b;c)", "((a,b);c)"),
        ("a=(b,c)", "=(a,(b,c))"),
        (r"\+ a, b", r"('\\+'(a),b)"),
        ("f(-, table, - = a)", "f('-',table,=('-',a))"),
        ("{a}", "'{}'(a)"),
        ("f(a /* , */, % b\n c)", "f(a,c)"),
    ],
)
def test_each_constant_has_one_spelling(text, spelling):
    assert parse_constant(text) == spell(parse_term(text)) == spelling


@pytest.mark.parametrize("text", ["X", "Été", "f(_)", "a b", "", "1e999", "[a", "f(a,)", "a."])
def test_other_text_is_no_constant(text):
    assert parse_constant(text) is None


def test_spellings_read_back():
    rng = random.Random(1)
    for _ in range(1500):
        term = random_term(rng)
        text = spell(term)
        assert parse_term(text) == term, text
        assert parse_constant(text) == text
        assert len(text.splitlines()) == 1


def test_prolog_reads_spellings_as_the_same_terms(tmp_path):
    rng = random.Random(2)
    terms = [random_term(rng) for _ in range(1500)]
    words = (atom(f"{chr(code)}{chr(code)}") for code in range(0x80, 0x3400))
    terms += [word for word in words if word[0] != "'"]
    path = tmp_path / "terms.pl"
    path.write_text("".join(f"t({spell(term)}).\n" for term in terms), "utf-8")
    goal = (
        "set_stream(user_input,encoding(utf8)), set_stream(user_output,encoding(utf8)), repeat,"
        "read(T), (T = t(X) -> write_canonical(X), nl, fail ; !)"
    )
    with path.open() as file:
        done = subprocess.run(["swipl", "-g", goal, "-t", "halt"], stdin=file, capture_output=True)
    echoed = done.stdout.decode().split("\n")[:-1]
    assert list(map(parse_constant, echoed)) == list(map(spell, terms))


def test_literals_and_modes_read_back():
    rng = random.Random(3)
    for _ in range(600):
        name = rng.choice(["p", "=", "=<", "is", "dynamic", "'A b'", "'-'", "'+'", "é"])
        constants = [random_constant(rng) for _ in range(3)]
        args = rng.choices([0, 1, 25, 26, 63, None, "c", "-3", *constants], k=rng.randint(1, 4))
        literal = Literal(name, tuple(args))
        assert parse_literal(str(literal)) == literal
        types = ["t", "table", "is", "mod", "'A b'", "'-'", "'1'"]
        slots = [Slot(role, rng.choice(types)) for role in (Role.INPUT, Role.OUTPUT, Role.CONSTANT)]
        slots += [Slot(Role.IGNORED), *(Slot(Role.FIXED, constant) for constant in constants)]
        mode = Mode(name, tuple(rng.choices(slots, k=rng.randint(1, 4))))
        assert parse_mode(str(mode)) == mode


def test_an_operator_can_have_a_mode():
    assert str(parse_mode("(+charge)=(#charge)")) == "=(+charge,#charge)"


@pytest.mark.parametrize("text", ["p", "p(+Person)", "p(X)", "p([+a|-b])", "p(+ 1)", "p(+-a)"])
def test_bad_modes_are_refused(text):
    with pytest.raises(MrdmError):
        parse_mode(text)


@pytest.mark.parametrize("text", ["p", "p(Name)", "p(f(A))", "p(A", "3"])
def test_bad_literals_are_refused(text):
    with pytest.raises(MrdmError):
        parse_literal(text)


@pytest.mark.parametrize("value", ["a", "It's", "1", "a\\b\n", "=", -3, 0.1, 1e-9, float("inf")])
def test_python_values_read_back(value):
    assert to_python(from_python(value)) == value


def test_length_is_not_depth():
    assert len(parse_term(", ".join(["p(a)"] * 3000)).args) == 3000
    assert parse_constant(str(list(range(3000)))) == str(list(range(3000))).replace(" ", "")


@pytest.mark.parametrize(
    "text",
    [
        "f(" * 5000 + "a" + ")" * 5000,
        "+".join("a" * 5000),
        "^".join("a" * 5000),
        "- " * 5000 + "a",
        "f(" + ",".join("a" * 1001) + ")",
        "a" * 100_001,
        "9" * 5000,
    ],
    ids=["brackets", "left", "right", "prefix", "arity", "name", "number"],
)
def test_limits(text):
    with pytest.raises(SourceError, match="at most"):
        parse_term(text)
