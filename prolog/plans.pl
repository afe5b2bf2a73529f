/* Turns a set of literals into a goal that runs well.

A literal is literal(Goal, Mask, Rows, Spreads): Mask has a bit for each of its variables, Rows is
the number of facts that match its constants, and Spreads pairs the bit of each variable with the
number of different values in its column. absent(Goal, Mask) is a literal that must be false.
*/
:- module(mrdm_plans, [plan/5]).
:- set_prolog_flag(optimise, true).

%!  plan(+Literals, +Bound, +Variables, +Wanted, -Goal) is det.
%   Goal finds `all` answers, or `one`, given the variables in the mask Bound. Variables is a list
%   of variable(Bit, Variable, Rivals), where the mask Rivals has those that it must differ from.
%
%   Parts that share no unbound variable do not depend on each other, so for one answer each is
%   solved once and never retried. That keeps a failure from costing the product of their answers.
plan(Literals, Bound, Variables, Wanted, Goal) :-
    with_ties(Literals, Variables, Tied),
    steps(Tied, Bound, Variables, Wanted, Goal).

% A literal is tied to its own variables and to their rivals.
with_ties([], _, []).
with_ties([Literal|Literals], Variables, [Ties-Literal|Tied]) :-
    arg(2, Literal, Mask),
    ties(Variables, Mask, Mask, Ties),
    with_ties(Literals, Variables, Tied).

ties([], _, Ties, Ties).
ties([variable(Bit, _, Rivals)|Variables], Mask, Ties0, Ties) :-
    (   Mask /\ Bit =:= 0 -> Ties1 = Ties0 ; Ties1 is Ties0 \/ Rivals ),
    ties(Variables, Mask, Ties1, Ties).

steps(Literals, Bound, Variables, Wanted, Goal) :-
    tests(Literals, Bound, Open, Goal, Rest),
    parts(Open, Bound, Variables, Wanted, Rest).

% Literals whose variables are all bound come first.
tests([], _, [], Goal, Goal).
tests([Ties-Literal|Literals], Bound, Open, Goal, Rest) :-
    arg(2, Literal, Mask),
    (   Mask /\ \Bound =\= 0
    ->  Open = [Ties-Literal|Others], Goal = Next
    ;   Literal = absent(Test, _)
    ->  Open = Others, Goal = (\+ Test, Next)
    ;   arg(1, Literal, Test), Open = Others, Goal = ((Test -> true), Next)
    ),
    tests(Literals, Bound, Others, Next, Rest).

parts([], _, _, _, true).
parts([Ties-First|Literals], Bound, Variables, Wanted, (Goal, Rest)) :-
    Free is \Bound,
    gather(Literals, Free, Ties, Joined, Others),
    Part = [Ties-First|Joined],
    cheapest(Part, Bound, literal(Call, Mask, _, _), Later),
    New is Mask /\ Free,
    inequalities(Variables, Variables, New, Bound, Differ, Next),
    Known is Bound \/ Mask,
    steps(Later, Known, Variables, Wanted, Next),
    (   Wanted == one -> Goal = (Call, Differ -> true) ; Goal = (Call, Differ) ),
    parts(Others, Bound, Variables, Wanted, Rest).

gather(Literals, Free, Ties0, Joined, Others) :-
    touching(Literals, Free, Ties0, Ties, Joined, More, Apart),
    (   Ties =:= Ties0
    ->  More = [], Others = Apart
    ;   gather(Apart, Free, Ties, More, Others)
    ).

touching([], _, Ties, Ties, Tail, Tail, []).
touching([Own-Literal|Literals], Free, Ties0, Ties, Joined, Tail, Apart) :-
    (   Own /\ Ties0 /\ Free =:= 0
    ->  Apart = [Own-Literal|Rest],
        touching(Literals, Free, Ties0, Ties, Joined, Tail, Rest)
    ;   Joined = [Own-Literal|Rest],
        Ties1 is Ties0 \/ Own,
        touching(Literals, Free, Ties1, Ties, Rest, Tail, Apart)
    ).

% The literal with the fewest expected answers, but first those that let an absent one be tested.
cheapest(Part, Bound, Best, Later) :-
    (   memberchk(_-absent(_, Mask), Part) -> Urgent is Mask /\ \Bound ; Urgent = 0 ),
    costs(Part, Bound, Urgent, Costed),
    keysort(Costed, [_-(_-Best)|Rest]),
    values(Rest, Later).

costs([], _, _, []).
costs([Ties-Literal|Literals], Bound, Urgent, [Cost-(Ties-Literal)|Costed]) :-
    (   Literal = literal(_, Mask, Rows, Spreads)
    ->  widest(Spreads, Bound, 1, Spread),
        (   Mask /\ Bound =:= 0 -> Rank = 2 ; Mask /\ Urgent =:= 0 -> Rank = 1 ; Rank = 0 ),
        Answers is float(Rows) / Spread,
        Cost = Rank-Answers
    ;   Cost = 3-0
    ),
    costs(Literals, Bound, Urgent, Costed).

widest([], _, Spread, Spread).
widest([Bit-Values|Spreads], Bound, Spread0, Spread) :-
    (   Bit /\ Bound =:= 0 -> Spread1 = Spread0 ; Spread1 is max(Spread0, Values) ),
    widest(Spreads, Bound, Spread1, Spread).

values([], []).
values([_-Value|Pairs], [Value|Values]) :- values(Pairs, Values).

% Each variable in New differs from its rivals that were bound before it.
inequalities([], _, _, _, Goal, Goal).
inequalities([variable(Bit, Variable, Rivals)|Later], Variables, New, Bound, Goal, Rest) :-
    (   New /\ Bit =:= 0
    ->  inequalities(Later, Variables, New, Bound, Goal, Rest)
    ;   Mask is Rivals /\ Bound,
        differs(Variables, Mask, Variable, Goal, Next),
        Known is Bound \/ Bit,
        inequalities(Later, Variables, New, Known, Next, Rest)
    ).

differs([], _, _, Goal, Goal).
differs([variable(Bit, Other, _)|Variables], Mask, Variable, Goal, Rest) :-
    (   Mask /\ Bit =:= 0 -> Goal = Next ; Goal = (Variable \== Other, Next) ),
    differs(Variables, Mask, Variable, Next, Rest).
