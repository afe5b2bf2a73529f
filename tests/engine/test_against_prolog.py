"""Random programs give what a plain `swipl` process proves from the same text.

`MRDM_PROGRAMS=5000` tries more of them.
"""

import os
import random
import subprocess

import pytest

import mrdm
from mrdm.logic.language import Language

PROGRAMS = int(os.environ.get("MRDM_PROGRAMS", "100"))
NODES = "abcd"
MODES = ":- modeh(1, k(+k)). :- modeb(*, t(+k,#v)).\n"

# P and Q call earlier predicates, and R may be the rule's own or a later one too.
SET_BODIES = [
    "P(X,Y)",
    "e(X,Z), R(Z,Y)",
    "R(X,Z), e(Z,Y)",
    "P(X,Z), Q(Z,Y)",
    "( P(X,Y) ; e(X,Z), R(Z,Y) )",
    "P(X,Y), \\+ Q(Y,X)",
    "k(Y), \\+ P(X,Y)",
    "k(Y), ( P(X,Y) -> Q(Y,_) ; Q(X,Y) )",
    "k(Y), forall(P(X,Z), Q(Z,Y))",
    "setof(Z, P(X,Z), L), last(L, Y)",
    "findall(Z, P(X,Z), L), sort(L, [Y|_])",
    "aggregate_all(max(N), (P(X,Z), w(Z,N)), M), w(Y,M)",
    "e(X,Y), once(P(Y,_))",
    "G = (P(X,Z), Q(Z,Y)), G",
]
BODIES = [
    *SET_BODIES,
    "P(X,Y), !",
    "P(X,Z), !, Q(Z,Y)",
    "e(X,Z), R(Z,Y), !",
    "P(X,Y), w(Y,N), N > 1, !",
    "P(X,_), !, fail",
    "P(X,Z), ( w(Z,1), !, Q(Z,Y) ; Y = Z )",
    "( P(X,Y), ! ; Q(X,Y) ), Q(Y,_)",
    "once(P(X,Y))",
    "( P(X,Z) -> Q(Z,Y) ; Y = X )",
    "( P(X,Z) *-> Q(Z,Y) ; Y = X )",
    "( P(X,Y) *-> ! ; Q(X,Y) )",
    "setof(Z, (e(X,Z), once(P(Z,_))), [Y|_])",
    "e(X,Y), \\+ R(Y,_)",
    "dif(X,Y), P(X,Y)",
    "dif(Y,b), e(X,Z), R(Z,Y)",
    "findall(Z, P(X,Z), L), member(Y, L)",
    "findall(Z, P(X,Z), [_,Y|_])",
    "bagof(Z, P(X,Z), L), last(L, Y)",
    "aggregate_all(count, P(X,_), N), w(Y,N)",
    "limit(2, P(X,Y))",
    "catch(P(X,Y), ball, fail)",
    "maplist([A,B]>>P(A,B), [X], [Y])",
    "include(P(X), [a,b,c,d], [Y|_])",
    "call((P(X,Y), !))",
    "member(F, [e, [A,B]>>P(A,B)]), call(F,X,Y)",
    "e(X,Y), no(R(Y,_))",
    "first(P(X,Y))",
    "count(P(X,_), N), w(Y,N)",
    "G = (e(X,Z), R(Z,Y), !), G",
    "( var(Y) -> P(X,Y) ; Q(X,Y) )",
]
SET_TOPS = ["P(X,Y)", "setof(Z, P(X,Z), Y)", "k(Y), \\+ P(X,Y)"]
TOPS = [
    *SET_TOPS,
    "k(X), P(X,Y)",
    "k(Y), P(X,Y)",
    "findall(Z, P(X,Z), Y)",
    "aggregate_all(sum(N), (P(X,Z), w(Z,N)), Y)",
    "P(X,Y), !",
]

HELPERS = """no(G) :- G, !, fail. no(_). first(G) :- call(G), !.
count(G,N) :- findall(x, G, L), length(L,N)."""

JUDGE = """
judge(Number) :-
    atom_concat(m, Number, Module),
    load_files(Module:Module, []),
    Goal = findall(X-Y, ( Module:k(X), Module:t(X,Y) ), Found),
    (   catch(call_with_inference_limit(Goal, 30000, Outcome), _, fail),
        Outcome \\== inference_limit_exceeded
    ->  forall(member(X-Y, Found), format('~w ~w;', [X, Y]))
    ;   write(endless)
    ),
    nl.
"""


def random_program(rng, bodies, tops, *, cycles):
    pairs = [(one, two) for one in NODES for two in NODES if cycles or one < two]
    lines = [HELPERS, *(f"k({node})." for node in NODES)]
    lines += ["e({},{}).".format(*rng.choice(pairs)) for _ in range(rng.randint(3, 7))]
    lines += [f"w({rng.choice(NODES)},{rng.randint(0, 3)})." for _ in range(5)]
    names = ["e"]

    def filled(body, own):
        for letter, choices in (("P", names[-2:]), ("Q", names), ("R", own)):
            body = body.replace(f"{letter}(", f"{rng.choice(choices)}(")
        return body

    for name in ["p", "q", "r"][: rng.randint(1, 3)]:
        clauses = [
            f"{name}(X,Y) :- {filled(rng.choice(bodies), [name])}."
            for _ in range(rng.randint(1, 2))
        ]
        clauses += [f"{name}(X,Y) :- e(X,Y)."] * rng.randint(0, 1)
        clauses += [f"{name}(X,Y) :- e(X,Z), {name}(Z,Y)."] * rng.randint(0, 1)
        clauses += ["{}({},{}).".format(name, *rng.choice(pairs))] * rng.randint(0, 2)
        if rng.random() < 0.3:
            clauses += [f"{name}(X,Y) :- {name}2(X,Y)."]
            lines += [f"{name}2(X,Y) :- e(X,Z), {name}(Z,Y)."]
        rng.shuffle(clauses)
        lines += clauses
        names.append(name)
    return "\n".join([*lines, f"t(X,Y) :- {filled(rng.choice(tops), names)}.\n"])


def proved(texts, folder):
    for number, text in enumerate(texts):
        (folder / f"m{number}.pl").write_text(f":- style_check(-singleton).\n{text}")
    (folder / "judge.pl").write_text(JUDGE)
    goal = f"forall(between(0, {len(texts) - 1}, N), judge(N))"
    command = ["swipl", "-g", goal, "-t", "halt", "judge.pl"]
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=True)
    return [
        None if line == "endless" else {*line.split(";")} - {""}
        for line in done.stdout.splitlines()
    ]


def derived(relations):
    rows = (row for table in relations.tables.values() for row in table)
    return {" ".join(relations.constants[cell] for cell in row) for row in rows}


def compare(texts, answers):
    compared = 0
    for text, expected in zip(texts, answers, strict=True):
        if expected is not None:
            database = mrdm.load(text=MODES + text, rule_seconds=5)
            assert derived(database.relations(1)) == expected, text
            checker = database.checker(Language(database.bias, 1))
            assert derived(checker.relations) == expected, text
            compared += bool(expected)
    assert compared > len(texts) // 4


@pytest.mark.filterwarnings("ignore:.*has no facts that match")
def test_where_plain_prolog_ends_rules_give_its_answers(tmp_path):
    rngs = map(random.Random, range(PROGRAMS))
    texts = [random_program(rng, BODIES, TOPS, cycles=rng.random() < 0.2) for rng in rngs]
    compare(texts, proved(texts, tmp_path))


@pytest.mark.filterwarnings("ignore:.*has no facts that match")
def test_where_only_sets_matter_cycles_and_left_recursion_end(tmp_path):
    rngs = map(random.Random, range(PROGRAMS // 3))
    texts = [random_program(rng, SET_BODIES, SET_TOPS, cycles=True) for rng in rngs]
    tabled = [
        "".join(f":- table {name}/2.\n" for name in "pqr" if f"\n{name}(" in text) + text
        for text in texts
    ]
    compare(texts, proved(tabled, tmp_path))
