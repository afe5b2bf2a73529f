import os
import random
import signal
import subprocess
import sys
import tempfile
import time

import pytest

from mrdm.api.loading import load
from mrdm.engine.builtins import BUILTINS, CLPFD, DCG_BASICS, OUTPUT
from mrdm.errors import LimitError, MrdmError, MrdmWarning, SourceError
from mrdm.logic.terms import spell
from tests.constants import random_term

KEYS = ":- modeh(1, k(+t)). k(a). k(b). "


def derived(text, max_vars=3, **options):
    """The rows of the last mode, as text."""
    relations = load(text=KEYS + text, **options).relations(max_vars)
    table = relations.tables[relations.bias.modes[-1]]
    return {" ".join(relations.constants[cell] for cell in row) for row in table}


@pytest.mark.parametrize(
    ("text", "rows"),
    [
        (
            ":- modeb(*, path(+t,-t)). e(a,b). e(b,a). "
            "path(X,Y) :- path(X,Z), e(Z,Y). path(X,Y) :- e(X,Y).",
            {"a a", "a b", "b a", "b b"},
        ),
        (":- modeb(*, p(+t)). q(a). p(X) :- \\+ q(X).", {"b"}),
        (":- modeb(*, p(+t)). q(a). r(X) :- \\+ q(X). p(X) :- r(X), k(X).", {"b"}),
        (":- modeb(*, p(+t,#n)). w(a,2). w(b,5). p(X,M) :- w(X,N), N > 3, M is N/2.", {"b 2.5"}),
        (":- modeb(*, p(+t,-u)). e(a,1). e(a,2). e(b,3). p(X,Y) :- e(X,Y), !.", {"a 1", "b 3"}),
        (":- modeb(*, p(+t,#c)). p(b,x). p(X,y) :- k(X), !. p(a,z).", {"a y", "b x", "b y"}),
        (
            ":- modeb(*, n(+t,#n)). e(a,1). e(a,1). e(a,2). "
            "n(X,N) :- findall(Y, e(X,Y), L), length(L,N).",
            {"a 3", "b 0"},
        ),
        (
            ":- modeb(*, n(+t,#n)). e(a,1). n(X,N) :- k(X), aggregate_all(count, e(X,_), N).",
            {"a 1", "b 0"},
        ),
        (
            ":- modeb(*, p(+t,#l)). e(a,2,x). e(a,1,y). up(X,Y) :- Y is X+1. "
            "p(X,M) :- setof(N, Z^e(X,N,Z), L), maplist(up, L, M).",
            {"a [2,3]"},
        ),
        (
            ":- modeb(*, ring(+t,-l)). :- modeb(*, member(-u,+l)). ring(a,[x,y]). ring(c,[z]).",
            {"x [x,y]", "y [x,y]"},
        ),
        (
            ":- modeb(*, p(+t)). app([],L,L). app([H|T],L,[H|R]) :- app(T,L,R). "
            "p(X) :- app(_, [a], L), L = [X,_], !.",
            {"a", "b"},
        ),
        (":- modeb(*, win(+t)). e(a,b). e(b,c). win(X) :- e(X,Y), \\+ win(Y).", {"b"}),
        (
            ":- modeb(*, d(+t,-t,#n)). :- table d(_,_,min). e(a,b). e(b,a). "
            "d(X,Y,1) :- e(X,Y). d(X,Y,N) :- d(X,Z,M), e(Z,Y), N is M+1.",
            {"a b 1", "b a 1", "a a 2", "b b 2"},
        ),
        (
            ":- modeb(*, p(+t)). atom(a). length(a,b). number(b). shell(b). "
            "p(X) :- atom(X), length(X,Y), number(Y), shell(Y).",
            {"a"},
        ),
        (":- modeb(*, p(+t)). :- dynamic q/1. on. p(X) :- on, k(X), \\+ q(X).", {"a", "b"}),
        (":- modeb(*, p(+t,_)). p(a,_).", {"a []"}),
        (":- modeb(*, p(+t,x)). p(X,Y) :- X == a, Y \\== z.", {"a x"}),
        (":- modeb(*, p(+t)). p(a). unused :- shell(ls), Unknown. odd(Ann).", {"a"}),
        (":- modeb(*, w(+t,-n)). :- modeb(*, (+n)=(#n)). w(a,1). w(b,2).", {"1 1", "2 2"}),
    ],
)
def test_rules_mean_what_they_do_in_prolog(text, rows):
    assert derived(text) == rows


def test_two_inputs_are_tried_only_where_one_key_reaches_both():
    text = ":- modeb(*, e(+t,-u)). :- modeb(*, +u \\== +u). e(a,1). e(a,2). e(b,3). e(c,4)."
    assert derived(text) == {"1 2", "2 1"}


def test_max_vars_bounds_a_rule_that_makes_new_values():
    text = ":- modeb(*, w(+t,-n)). :- modeb(*, succ(+n,-n)). w(a,0)."
    assert derived(text, 3) == {"0 1", "1 2"}
    assert derived(text, 4) == {"0 1", "1 2", "2 3"}


@pytest.mark.parametrize(
    "rule",
    [
        "ge(X,Y) :- X >= Y.",
        "ge(X,Y) :- not(var(X)), not(var(Y)), X >= Y, !. ge(X,X) :- not(var(X)).",
    ],
)
def test_comparisons_take_cut_points(rule):
    text = f":- modeb(*, w(+t,-n)). :- modeb(*, ge(+n,#n)). w(a,1). w(b,2.5). {rule} "
    assert derived(text) == {"1 1", "2.5 1", "2.5 2.5"}
    assert derived(text + ":- cut_points(ge(+n,#n), [2, 3]).") == {"2.5 2"}
    assert load(text=KEYS + text).count("k(K), w(K,N), ge(N,1.7)") == 1


def test_cut_points_select_among_facts():
    text = ":- modeb(*, p(+t,#n)). :- cut_points(p(+t,#n), [2]). p(a,1). p(a,2)."
    assert derived(text) == {"a 2"}


def test_awkward_constants_survive_prolog():
    rng = random.Random(6)
    constants = {spell(random_term(rng)) for _ in range(500)}
    facts = "".join(f"'q%s'(a,{constant}).\n" for constant in constants)
    rows = derived(f":- modeb(*, 'P\\n'(+t,#c)). 'P\\n'(É,Y) :- 'q%s'(É,Y). {facts}")
    assert rows == {f"a {constant}" for constant in constants}


@pytest.mark.parametrize(
    ("body", "name"),
    [
        ("shell(X)", "shell/1"),
        ("\\+ (k(X) ; open(X, write, _))", "open/3"),
        ("findall(Y, tcp_socket(Y), X)", "tcp_socket/1"),
        ("maplist(delete_file, [X])", "delete_file/1"),
        ("setof(Y, Z^consult(Z), X)", "consult/1"),
        ("system:shell(X)", "shell/1, a built-in that is refused"),
        ("catch(shell(X), _, true)", "shell/1"),
        ("maplist([Y]>>shell(Y), [X])", "shell/1"),
        ("phrase(({shell(X)}, []), [])", "shell/1"),
        ("assertz(k(X))", "assertz/1"),
        ("[X]", r"'\[\|\]'/2"),
        ("with_output_to(atom(_), shell(X))", "shell/1"),
        ("halt", "halt/0"),
        ("misspelt(X)", "misspelt/1"),
    ],
)
def test_other_goals_are_refused_by_name(body, name):
    with pytest.raises(SourceError, match=f"<text>:2: the rule for q/1 calls {name}"):
        derived(f":- modeb(*, p(+t)). p(X) :- q(X).\nq(X) :- {body}.")


def test_a_mode_cannot_name_an_unsafe_builtin():
    with pytest.warns(MrdmWarning, match="shell/1 is not defined"):
        assert not load(text=KEYS + ":- modeb(*, shell(+t)).").relations(2).tables
    with pytest.raises(MrdmError, match="call/1 calls its argument"):
        derived(":- modeb(*, call(+t)).")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (":- modeb(*, p(+t)). p(X) :- X > 1.", "rule for p/1 stopped.*type_error"),
        (":- modeb(*, p(+t,-n)). p(_,N) :- N > 1.", "rule for p/2 needs the value"),
        (":- modeb(*, p(+t,-n)). p(X,_) :- k(X).", "rule for p/2 leaves an argument"),
        (":- modeb(*, p(+t)). p(a).\np(Bob).", "<text>:2: Bob starts with a capital.*'Bob' or bob"),
    ],
)
def test_faulty_rules_are_named(text, message):
    with pytest.raises(MrdmError, match=message):
        derived(text)


@pytest.mark.parametrize(
    "rules",
    [
        "n(0). n(M) :- n(N), M is N+1. p(X) :- k(X), n(_).",
        "n(X) :- n(s(X)). p(X) :- n(X).",
    ],
)
def test_endless_rules_hit_the_limit(rules, tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    with pytest.raises(LimitError, match=r"rule for p/1 did not end.*recursion in n/1"):
        derived(f":- modeb(*, p(+t)). {rules}", rule_seconds=0.2)
    assert not list(tmp_path.iterdir())
    assert derived(":- modeb(*, p(+t)). p(X) :- k(X).") == {"a", "b"}


def test_ctrl_c_stops_prolog_and_leaves_no_file(tmp_path):
    data, scratch = tmp_path / "a.pl", tmp_path / "scratch"
    scratch.mkdir()
    data.write_text(KEYS + ":- modeb(*, p(+t)). p(X) :- between(1, inf, N), N < 0.")
    command = [sys.executable, "-m", "mrdm", "query", data, "-q", "k(X)"]
    with subprocess.Popen(
        command,
        env=os.environ | {"TMPDIR": str(scratch)},
        stderr=subprocess.PIPE,
        text=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        while process.poll() is None and not _is_solving(scratch):
            time.sleep(0.02)
        process.send_signal(signal.SIGINT)
        assert process.communicate(timeout=10)[1].endswith("interrupted\n")
    assert process.returncode == 130
    assert not list(scratch.iterdir())


def _is_solving(scratch):
    try:
        return any(path.read_text().startswith("solve") for path in scratch.glob("*/*.in"))
    except FileNotFoundError:
        return False


def test_only_rules_and_queries_need_prolog(examples):
    script = f"""
from mrdm.api.loading import load
database = load({str(examples / "family")!r})
print(len(database.relations(3).keys))
database.count("customer(X)")
"""
    broken = os.environ | {"LIBSWIPL_PATH": "/missing/libswipl.so", "SWI_HOME_DIR": "/missing"}
    done = subprocess.run(
        [sys.executable, "-c", script], env=broken, capture_output=True, text=True
    )
    assert done.stdout == "4\n"
    assert "apt install swi-prolog-nox" in done.stderr


def test_prolog_has_every_listed_builtin():
    names = (BUILTINS | CLPFD | DCG_BASICS | OUTPUT) - {("'^'", 2), ("has_library", 1)}
    listed = ",".join(f"({name})/{arity}" for name, arity in names)
    goal = (
        "use_module([library(clpfd), library(dcg/basics)]), "
        f"forall(member(N/A, [{listed}]),"
        " (functor(G, N, A), predicate_property(G, visible) -> true ; writeq(N/A), nl))"
    )
    done = subprocess.run(["swipl", "-g", goal, "-t", "halt"], capture_output=True, text=True)
    assert (done.returncode, done.stdout) == (0, "")
