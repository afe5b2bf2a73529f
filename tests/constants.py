"""Seeded constants and terms, as awkward as Prolog allows."""

from mrdm.logic.constants import NIL, atom, number, string
from mrdm.logic.terms import AND, CONS, OR, chain, compound, spell

_CHARACTERS = "abXY_019 '\"`\\\n\r\t%/*.,|()[]{}=<>-+:#;!~éÉß東😀\x00\x7f\x85\xa0\u2028\ufeff"
_WORDS = ["a", "is", "mod", "table", "dynamic", "not", "-", "+", "=", "=<", ",", "|", "[]", "{}"]
_WORDS += ["end_of_file", ":-", "\\+", "#", "$VAR", "e5", "*", "/", ":", "1_11", "$", "."]


def random_text(rng):
    if rng.random() < 0.5:
        return rng.choice(_WORDS)
    return "".join(rng.choices(_CHARACTERS, k=rng.randint(0, 5)))


def random_term(rng, depth=3):
    kind = rng.randrange(8 if depth else 5)
    if kind < 2:
        return atom(random_text(rng))
    if kind == 2:
        return rng.choice([string(random_text(rng)), NIL])
    if kind == 3:
        return number(rng.choice([0, 1, -1, 39, 2**70, -(2**63)]))
    if kind == 4:
        return number(rng.uniform(-1, 1) * 10.0 ** rng.choice([0, 0, 5, -7, 22, 300]))
    args = [random_term(rng, depth - 1) for _ in range(rng.choice([1, 2, 2, 3]))]
    if kind == 5:
        return chain(rng.choice([AND, OR, CONS, CONS]), [*args, rng.choice([NIL, NIL, "a"])])
    return compound(atom(rng.choice([*"-+/:-=f", random_text(rng)])), args)


def random_constant(rng):
    """Any constant but one that looks like `+type`, which a mode cannot hold."""
    while True:
        text = spell(random_term(rng, 1))
        if not any(f"'{mark}'(" in text for mark in "+-#"):
            return text
