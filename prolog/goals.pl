/* Calls a goal that a rule holds in a variable.

Only control constructs are taken apart here. Each other goal goes to a dispatcher, which mrdm writes
with one clause for each goal that is allowed, so no term of a user's is ever called as it is.
*/
:- module(mrdm_goals, [call_goal/4, quantified/2]).
:- use_module(library(lists), [append/3]).
:- meta_predicate call_goal(1, 1, ?, +).

%!  call_goal(:Plain, :Tabled, ?Closure, +Extra)
%   Call Closure with the Extra arguments. Tabled dispatches it, unless it commits to an answer or
%   asks that there be none, which a table that is still being filled cannot tell.
call_goal(Plain, Tabled, Closure, Extra) :-
    (   \+ callable(Closure)
    ->  must_be(callable, Closure)
    ;   Closure = Module:Inner, Module == user
    ->  call_goal(Plain, Tabled, Inner, Extra)
    ;   Closure = (_>>_)
    ->  lambda_body(Closure, Extra, Body, Left),
        call_goal(Plain, Tabled, Body, Left)
    ;   Closure =.. Given,
        append(Given, Extra, Parts),
        Goal =.. Parts,
        call_parts(Parts, Goal, Plain, Tabled)
    ).

call_parts([call, Closure|Extra], _, Plain, Tabled) :- !,
    call_goal(Plain, Tabled, Closure, Extra).
call_parts([phrase, Body, Start], _, Plain, Tabled) :- !,
    call_goal(Plain, Tabled, phrase(Body, Start, []), []).
call_parts([phrase, Body, Start, End], _, Plain, Tabled) :- !,
    must_be(nonvar, Body),
    dcg_translate_rule((phrase --> Body), (phrase(Start0, End0) :- Goal)),
    Start0 = Start, End0 = End,
    call_goal(Plain, Tabled, Goal, []).
call_parts(_, Goal, Plain, Tabled) :-
    (   is_control(Goal)
    ->  rewritten(Goal, Plain, Inner, Safe),
        ( var(Inner) -> Inner = Tabled ; true ),
        call(Safe)
    ;   call(Tabled, Goal)
    ).

is_control(!).
is_control(\+ _).
is_control(_^_).
is_control((_, _)).
is_control((_ ; _)).
is_control((_ -> _)).
is_control((_ *-> _)).

rewritten(Goal, Plain, Inner, Safe) :-
    (   ( var(Goal) ; \+ is_control(Goal) )
    ->  Safe = call_goal(Plain, Inner, Goal, [])
    ;   Goal = _^Scope
    ->  rewritten(Scope, Plain, Inner, Safe)
    ;   Goal =.. [Name|Goals],
        ( memberchk(Name, [!, ->, *->, \+]) -> Inner = Plain ; true ),
        each_rewritten(Goals, Plain, Inner, Safes),
        Safe =.. [Name|Safes]
    ).

each_rewritten([], _, _, []).
each_rewritten([Goal|Goals], Plain, Inner, [Safe|Safes]) :-
    rewritten(Goal, Plain, Inner, Safe),
    each_rewritten(Goals, Plain, Inner, Safes).

% As in library(yall), each call has its own copy of the variables that are not declared free.
lambda_body(Head>>Lambda, Extra, Body, Left) :-
    ( nonvar(Head), Head = Free/Listed -> true ; Listed = Head, Free = [] ),
    must_be(list, Listed),
    copy_term_nat(Free-Listed-Lambda, Free-Parameters-Body),
    length(Parameters, Count),
    length(Taken, Count),
    ( append(Taken, Left, Extra) -> Taken = Parameters ; domain_error(lambda_parameters, Head) ).

%!  quantified(?Goal, -Variables) is det.
%   Those that stand before a ^ in Goal, which bagof/3 does not see through call_goal/4.
quantified(Goal, Variables) :-
    (   nonvar(Goal), Goal = Own^Scope
    ->  Variables = [Own|Others], quantified(Scope, Others)
    ;   Variables = []
    ).
