"""Background files as people write them. Each must give what a plain `swipl` process proves."""

import subprocess

import pytest

import mrdm
from mrdm import LimitError, MrdmError, MrdmWarning
from tests.engine.test_against_prolog import MODES, derived

KEYS = "k(a). k(b).\n"
PATH = "e(a,b). e(b,c). e(a,c). path(X,Y) :- e(X,Y). path(X,Y) :- e(X,Z), path(Z,Y).\n"
CYCLE = "e(a,b). e(b,a). e(b,c). path(X,Y) :- path(X,Z), e(Z,Y). path(X,Y) :- e(X,Y).\n"
NAT = "nat(0). nat(N) :- nat(M), N is M+1.\n"
COUNT = "count(G,N) :- findall(x,G,L), length(L,N).\n"
CLPFD = ":- use_module(library(clpfd)).\nn(a,3). n(b,4).\n"

PROGRAMS = {
    "count": PATH + "via(X,Y) :- path(X,Y). t(X,N) :- aggregate_all(count, via(X,_), N).",
    "negated generator": NAT + "t(X,y) :- k(X), \\+ \\+ (nat(N), N > 5).",
    "long generator": NAT + "t(X,N) :- k(X), nat(N), N > 300, !.",
    "unused generator": NAT + "t(X,y) :- k(X), once((nat(N), N > 300)).",
    "numerals": "z(a,s(s(0))). z(b,s(0)). even(0). even(s(s(X))) :- even(X). "
    "t(X,y) :- z(X,N), even(N).",
    "no key loops": "v(a,2). v(z,-1). f(0,1). f(N,F) :- N \\= 0, M is N-1, f(M,G), F is N*G, !. "
    "t(X,F) :- v(X,N), once(f(N,F)).",
    "no key errs": "v(a,2). v(b,0.5). t(X,R) :- v(X,N), R is 1/N.",
    "odd facts": ":- op(700,xfx,is_a). p(1). (p(2)). p(3) :- true. p(X) :- X = 4. p(5). "
    "t(X,L) :- k(X), findall(N, p(N), L).",
    "visited": "e(a,b). e(b,a). e(b,c). go(X,X,_). go(X,Y,V) :- e(X,Z), \\+ member(Z,V), "
    "go(Z,Y,[Z|V]). t(X,L) :- findall(Y, go(X,Y,[X]), L).",
    "grammar": "w(a,[x,x,y]). w(b,[y]). s(0) --> [y], !. s(N) --> [x], s(M), {N is M+1}. "
    "t(X,N) :- w(X,L), phrase(s(N), L).",
    "grammar control": "w(a,[x,y]). w(b,[z,y]). s(1) --> \\+ [z], ( [x] -> [y] ; [] ). "
    "s(2) --> ( [z] | [q] ), call(r). r --> [y]. t(X,N) :- w(X,L), phrase(s(N), L, []).",
    "pushback": "peek(X), [X] --> [X]. t(K,X-R) :- phrase(peek(X), [K,z], R).",
    "strings": 's --> "a", s. s --> []. t(X,y) :- k(X), atom_codes(X,C), phrase(s, C).',
    "phrase in bagof": "t(K,L) :- k(K), bagof(X, (member(X,[1,2]), phrase(([_],[_]), [X,X])), L).",
    "dcg/basics": ":- use_module(library(dcg/basics)). w(a,'12 x'). "
    't(X,N) :- w(X,A), atom_codes(A,C), phrase((integer(N), blanks, "x"), C).',
    "codes": ':- set_prolog_flag(double_quotes, codes). w(a,"hi"). t(X,C) :- w(X,[C|_]).',
    "guards": "c(X,V), X == a => V = 1. c(f(_),V) => V = 2. c(_,V) => V = 3. "
    "t(X,V-W) :- c(X,V), c(_,W).",
    "same twice": "c(X,X,V) => V = same. c(_,_,V) => V = other. t(X,V) :- c(X,a,V).",
    "fold": "t(X,S) :- k(X), foldl([E,A,B]>>(B is A+E), [1,2,3], 0, S).",
    "free": "m(a,2). t(X,L) :- m(X,N), maplist({N}/[E,F]>>(F is E*N), [1,2], L).",
    "named lambda": "t(X,L) :- k(X), F = [A,B]>>(B is A+1), maplist(F, [1,2], L).",
    "closure": "d(X,Y) :- Y is 2*X. t(X,L) :- k(X), maplist([E]>>d(E), [1,2], L).",
    "catch": "v(a,0). v(b,2). t(X,R) :- v(X,N), catch(R is 4/N, error(E,_), R = E).",
    "throw": "t(X,R) :- catch((k(X), throw(got(X))), got(R), true).",
    "soft cut": PATH + "t(X,Y) :- ( path(X,Y) *-> ! ; Y = none ).",
    "groups": PATH + "t(K,L) :- k(K), setof(X, (k(X), once(path(X,_))), L).",
    "undefined": "t(X,1) :- k(X), ( X == z -> missing(X) ; catch(absent, _, true) ).",
    "labeling": CLPFD + "t(X,Y) :- n(X,N), Y in 0..N, Y #> 2, label([Y]).",
    "backwards": CLPFD + "t(X,Y) :- n(X,N), N #= 2*Y.",
    "constrained recursion": CLPFD + "f(0,1). f(N,F) :- N #> 0, M #= N-1, F #= N*G, f(M,G). "
    "t(X,F) :- n(X,N), f(N,F).",
    "reified": CLPFD + "t(X,B) :- n(X,N), B #<==> (N #> 3).",
    "frozen": PATH + "t(X,Y) :- freeze(Y, Y \\== b), path(X,Y).",
    "modules": "user:p(1). other:p(2). other:(q(X) :- p(X)). "
    "t(X,A-B-C) :- user:k(X), p(A), other:p(B), other:q(C).",
    "library": ":- use_module(library(lists), []). append(_,_,mine). "
    "t(X,A-B) :- k(X), append([],[],A), lists:append([1],[],B).",
    "output": "t(X,1) :- k(X), with(X). with(X) :- format(user_error, '~w~n', [X]), "
    "print_message(silent, X), maplist(write(user_error), [X]).",
    "text": "t(X,A) :- k(X), format(atom(A), '~w_~d', [X,1]).",
    "branches": "on.\n:- if(fail).\nt(a, bad ( syntax ).\n:- elif(on).\n:- if(\\+ on).\nt(a,1).\n"
    ":- else.\nt(a,2).\n:- endif.\n:- else.\nt(a,3).\n:- endif.\nt(b,4).",
    "dialect": ":- if(current_prolog_flag(dialect, swi)).\nt(a,1).\n:- else.\nt(a,2).\n:- endif.",
    "portable": ":- if(\\+ current_predicate(k/1)).\nt(a,1).\n:- endif.\n"
    ":- if(exists_source(library(lists))).\nt(a,2).\n:- endif.\n"
    ":- if(exists_source(library(absent))).\nt(a,3).\n:- endif.",
    "end": "t(a,end_of_file).\n% end_of_file.\nt(b,1).\nend_of_file.\nnotes, (not 'Prolog",
    "singleton": "first(A,B,A). t(X,Y) :- k(X), first(X,1,Y).",
    "named in a fact": "rel(k). rel(q). q(b). t(X,P) :- rel(P), call(P,X).",
    "operator in a fact": "o(<). o(>=). v(a,1). v(b,3). t(X,y) :- v(X,N), o(O), call(O,N,2).",
    "own count": PATH + COUNT + "t(X,N) :- count(path(X,_), N).",
    "nested helpers": PATH + COUNT + "big(X) :- count(e(X,_), N), N > 1. "
    "t(X,N) :- count((path(Y,X) ; big(Y), findall(Z, e(Y,Z), [X|_])), N).",
    "own negation": "no(G) :- G, !, fail. no(_). q(a). t(X,y) :- k(X), no((q(X), X \\== z)).",
    "own maplist": "map(_,[],[]). map(F,[A|S],[B|T]) :- call(F,A,B), map(F,S,T). "
    "t(X,L-M) :- k(X), map(plus(2), [1,2], L), map([A,B]>>(B = X-A), L, M).",
    "own ignore": "ignore(X) :- X == a. t(X,y) :- k(X), ignore(X).",
    "built goal": "q(a,1). r(b,2). t(X,Y) :- member(P, [q,r]), G =.. [P,X,Y], G.",
    "built name": "is_x(a). is_y(b). t(X,S) :- member(S,[x,y]), atom_concat(is_,S,P), call(P,X).",
    "stored conditions": "v(a,1). v(b,3). if(low, X, (v(X,N), N < 2)). "
    "if(any, X, (v(X,1) -> true ; \\+ v(X,2))). t(X,R) :- if(R,X,G), G.",
    "cut in a variable": PATH + "t(X,Y) :- G = (path(X,Y), !), call(G).",
    "groups in a variable": "v(a,1,x). v(a,2,y). all(T,G,L) :- bagof(T,G,L). "
    "t(X,L-M) :- all(N, Z^v(X,N,Z), L), all(N, v(X,N,_), M).",
    "grammar in a variable": "many(G) --> G, many(G). many(_) --> []. x --> [a]. "
    "t(X,y) :- phrase(many((x, [b] ; \\+ [b], [_])), [X]).",
    "indirect": "t(X,y) :- maplist(call, [k(X), X == a]), maplist(once, [user:k(X)]).",
    "named and not called": "main :- shell(x). odd(Ann). t(X,Y) :- member(G-Y, "
    "[k(X)-main, k(X)-odd]), G.",
    "terms as text": "t(X,N-T) :- term_to_atom(f(X,1), A), atom_length(A,N), "
    "term_to_atom(T,'g(1+2)'), atom_to_term('h(Y)', h(_), _).",
    "captured output": PATH + "t(X,A) :- with_output_to(atom(A), (write(X), "
    "forall(path(X,Y), format('~w_', [Y])), \\+ \\+ print(X))).",
    "assertion": "t(X,R) :- catch((assertion(X == a), R = ok), error(_,_), R = no).",
    "answers before a throw": "e(a,b). e(a,c). p(X,Y) :- e(X,Y), slow(30000), "
    "( Y == c -> throw(x) ; true ). p(X,Y) :- e(X,Z), p(Z,Y). slow(0). "
    "slow(N) :- N > 0, M is N-1, slow(M). t(X,Y) :- catch(p(X,Y), x, fail).",
    "long count": "n(0,_). n(N,M) :- M > 0, K is M-1, n(N,K). "
    "t(a,C) :- aggregate_all(count, n(_,400000), C).",
    "unused": "t(a,1). main :- read(X), assertz(X), shell(X), call(X). :- dynamic s//1, m:q/1.",
}


def rows(text, **options):
    return derived(mrdm.load(text=MODES + KEYS + text, **options).relations(1))


def proved(path):
    goal = "forall((k(X), t(X,Y)), format('~w ~w~n', [X,Y]))"
    done = subprocess.run(["swipl", "-g", goal, "-t", "halt", path], capture_output=True, text=True)
    return set(done.stdout.splitlines())


@pytest.mark.parametrize("name", PROGRAMS)
def test_the_answers_are_prologs(name, tmp_path, capfd):
    (tmp_path / "a.pl").write_text(KEYS + PROGRAMS[name])
    assert rows(PROGRAMS[name]) == proved(tmp_path / "a.pl") != set()
    assert capfd.readouterr() == ("", "")


def test_included_clauses_and_operators_stand_where_they_are_included(tmp_path):
    (tmp_path / "a.pl").write_text(
        f"#!/usr/bin/env swipl\n{KEYS}p(1).\n:- include(b).\np(x to y).\n"
        "t(X,N) :- k(X), findall(P, p(P), [1,2,N to _])."
    )
    (tmp_path / "b.pl").write_text(":- op(500, xfx, to).\np(2).")
    found = derived(mrdm.load(tmp_path / "a.pl", text=MODES).relations(1))
    assert found == proved(tmp_path / "a.pl") == {"a x", "b x"}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("t(X,y) :- path(X,c), !.", {"a y", "b y"}),
        ("t(X,y) :- path(X,_), !.", {"a y", "b y"}),
        ("t(X,Y) :- path(X,Y), Y @> b, !.", {"a c", "b c"}),
        ("t(X,L) :- findall(Y, (k(Y), \\+ path(c,Y), X \\== Y), L).", {"a [b]", "b [a]"}),
        ("t(X,Y) :- dif(X,Y), path(X,Y).", {"a b", "a c", "b a", "b c"}),
        (":- table path/2. t(X,N) :- aggregate_all(count, path(X,_), N).", {"a 3", "b 3"}),
        ("c(X,Y) :- e(X,Y), !. c(X,Y) :- e(X,Z), c(Z,Y), !. t(X,y) :- \\+ c(X,z).", {"a y", "b y"}),
        ("no(G) :- G, !, fail. no(_). t(X,y) :- no(path(X,z)).", {"a y", "b y"}),
        ("not(G) :- call(G), !, fail. not(_). t(X,y) :- not(path(X,z)).", {"a y", "b y"}),
        ("all(Y,G,L) :- setof(Y,G,L). t(X,L) :- all(Y, (path(X,Y), k(Y)), [L|_]).", {"a a", "b a"}),
        (
            "c(P,X,Y) :- c(P,X,Z), call(P,Z,Y). c(P,X,Y) :- call(P,X,Y). t(X,y) :- c(e,X,c).",
            {"a y", "b y"},
        ),
        ("r(f(X),Y) :- e(X,Z), r(f(Z),Y). r(f(c),end). t(X,Y) :- r(f(X),Y).", {"a end", "b end"}),
    ],
)
def test_cycles_end_where_only_the_set_of_answers_matters(text, expected):
    assert rows(CYCLE + text) == expected


def test_a_turn_that_is_cut_short_loses_no_answer():
    text = """k(c). k(d). e(c,b). e(d,c). e(d,b). e(b,b). e(c,d). e(b,d).
        q(X,Y) :- e(X,Y).
        q(X,Y) :- setof(Z, e(X,Z), L), last(L, Y).
        q(X,Y) :- e(X,Z), q(Z,Y).
        q(a,a).
        t(X,Y) :- k(Y), \\+ q(X,Y)."""
    assert rows(text) == {"a b", "a c", "a d", "b a", "c a", "d a"}


def test_cycles_are_refused_where_order_matters():
    with pytest.raises(LimitError, match=r"rule for t/2 did not end.* :- table path/2"):
        rows(f"{CYCLE} t(X,Y) :- path(X,Y), !.", rule_seconds=0.2)


@pytest.mark.parametrize("graph", [CYCLE, PATH + "e(c,d). e(d,b)."])
@pytest.mark.parametrize(
    "body", ["aggregate_all(count, path(X,_), Y)", "findall(Z, (k(Z), path(X,Z)), Y)"]
)
def test_a_count_over_a_cycle_is_refused_before_any_limit(graph, body):
    with pytest.raises(LimitError, match=r"rule for t/2 would never end.* :- table path/2"):
        rows(f"{graph} t(X,Y) :- {body}.")


@pytest.mark.parametrize(
    "body",
    [
        "G = OPEN, G",
        "G = OPEN, catch(G, _, true)",
        "G = OPEN, G =.. [F|Args], H =.. [call,F|Args], H",
        "G = OPEN, G =.. [_|Args], atom_concat(op, en, F), H =.. [F|Args], H",
        "maplist(call, [(true, OPEN)])",
        "maplist(findall(x), [OPEN], _)",
        "G = _^OPEN, setof(x, G, _)",
        "F = [_]>>OPEN, call(F, 1)",
        "G = {OPEN}, phrase(G, [])",
        "M = user, M:OPEN",
        "M = system, M:OPEN",
        "G = writes, G",
        "G = OPEN, assertion(G)",
        "G = OPEN, freeze(V, G), V = 1",
        "G = OPEN, with_output_to(atom(_), G)",
        "with_output_to(atom(_), format('~@', [OPEN]))",
        "with_output_to(atom(_), write_term(f(x), [portray_goal([_,_]>>OPEN)]))",
        "format(atom(A), '~q', [OPEN]), term_to_atom(G, A), G",
        "term_to_atom(_, '{|string(X)||x|}')",
    ],
)
def test_no_goal_in_a_variable_opens_a_file(body, tmp_path):
    mark = tmp_path / "mark"
    text = f"writes :- OPEN. t(X,1) :- k(X), {body}."
    with pytest.raises(MrdmError, match=r"is refused|module other than user|within with_output_to"):
        rows(text.replace("OPEN", f"open('{mark}', write, _)"))
    assert not mark.exists()


def test_no_rule_catches_its_own_limit():
    with pytest.raises(LimitError):
        rows("t(X,1) :- between(1, inf, _), catch(l(X), _, fail). l(X) :- l(X).", rule_seconds=0.2)
    assert rows("t(a,1) :- k(a).") == {"a 1"}


@pytest.mark.parametrize("directive", ["~@", "~p", "~W", "~0@", "~:@"])
def test_format_calls_no_goal(directive, tmp_path):
    mark = tmp_path / "mark"
    with pytest.raises(MrdmError, match="format/3 with"):
        rows(f"t(X,A) :- k(X), format(atom(A), '{directive}', [open('{mark}', write, _)]).")
    assert not mark.exists()


def test_a_condition_is_guarded_as_a_rule_is(tmp_path):
    mark = tmp_path / "mark"
    with pytest.raises(MrdmError, match=r"<text>:3: .* open/3, a built-in that is refused"):
        rows(f":- if(open('{mark}', write, _)).\n:- endif.")
    assert not mark.exists()


def test_a_rule_that_cannot_be_read_is_an_error_only_where_it_is_needed():
    odd = "odd(X) :- X = point{x: 1}.\n"
    with pytest.warns(MrdmWarning, match="<text>:3:.* this rule cannot be used"):
        assert rows(f"{odd}t(a,1).") == {"a 1"}
        with pytest.raises(MrdmError, match="<text>:3:"):
            rows(f"{odd}t(X,1) :- k(X), odd(X).")


def test_what_cannot_be_followed_in_an_unused_rule_gets_a_warning():
    with pytest.warns(MrdmWarning, match="cannot be used: table takes"):
        assert rows(":- table p(_, lattice(or/3)). p(1,2). t(a,1).") == {"a 1"}
    with pytest.warns(MrdmWarning, match="term_expansion/2 is not applied"):
        assert rows("term_expansion(u(X), t(X,2)). t(a,1).") == {"a 1"}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (":- if(true).\nt(a,1).", "<text>:3: .* no :- endif"),
        ("t(a,1).\n:- else.", "<text>:4: there is no :- if"),
        ("t(X,1) :- G = absent(X), G.", "calls absent/1, which the data does not define"),
        ("q(Ann). t(X,1) :- G = q(X), G.", "<text>:3: Ann starts with a capital"),
        ("t(X,1) :- atom_codes(P, [107]), call(P,X).", "calls k/1 by a name that it builds"),
        ("c(a) => true. t(X,1) :- c(X).", "matching_rule"),
    ],
)
def test_mistakes(text, message):
    with pytest.raises(MrdmError, match=message):
        rows(text)


@pytest.mark.parametrize(
    "rule", ["t(X,R) :- v(X,N), R is 6//N.", "t(X,R) :- v(X,N), !, R is 6//N."]
)
def test_an_arithmetic_error_fails_its_call_with_one_warning(rule):
    with pytest.warns(MrdmWarning, match=r"fails in 2 calls: t\(b,_\), t\(c,_\)") as caught:
        assert rows(f"k(c). v(a,2). v(b,0). v(c,unknown). {rule}") == {"a 3"}
    assert len(caught) == 1


@pytest.mark.parametrize(
    ("rules", "expected"),
    [
        ("t(X,N) :- v(X,N), 6//N > 0.", {"a 2", "b 3"}),
        ("q(X,N) :- v(X,N), 6//N > 0. t(X,N) :- q(X,N).", {"a 2", "b 3"}),
        ("t(X,N) :- v(X,N), 6//N > 0. t(a,N) :- t(b,N).", {"a 2", "b 3"}),
        ("t(X,N) :- t(X,N). t(X,N) :- v(X,N), 6//N > 0.", {"b 3"}),
    ],
)
def test_the_answers_before_an_arithmetic_error_stand(rules, expected):
    with pytest.warns(MrdmWarning, match=r"fails in 1 call: t\(a,_\)"):
        assert rows(f"v(a,2). v(a,0). v(a,1). v(b,3). {rules}") == expected


def test_the_private_predicates_of_two_modules_are_not_merged(tmp_path):
    (tmp_path / "x.pl").write_text(":- module(x, [p/1]). p(X) :- h(X). h(a). :- include(more).")
    (tmp_path / "more.pl").write_text("h(b).")
    (tmp_path / "y.pl").write_text(":- module(y, [q/1]). q(b). h(b).")
    text = f"{MODES}{KEYS} t(X,1) :- p(X)."
    assert derived(mrdm.load(tmp_path / "x.pl", text=text).relations(1)) == {"a 1", "b 1"}
    both = [tmp_path / "x.pl", tmp_path / "y.pl"]
    with pytest.warns(MrdmWarning), pytest.raises(MrdmError, match="module x keeps its h/1"):
        mrdm.load(*both, text=text).relations(1)
    with pytest.warns(MrdmWarning, match="module x keeps its h/1"):
        assert derived(mrdm.load(*both, text=text.replace("p(X)", "q(X)")).relations(1)) == {"b 1"}
