/* Shows that a goal has no last answer, long before it runs out of time or memory. */
:- module(mrdm_loops, [refuse_loop/1]).
:- use_module(library(lists), [member/2]).
:- meta_predicate refuse_loop(0).

%!  refuse_loop(:Goal) is det.
%   Raise an error if, with no cut between them, a call leads to a variant of itself. Each call is
%   compared with one ancestor, the last at a depth that is a power of two (Brent's method).
refuse_loop(Module:Goal) :-
    forall(explore(Goal, Module, 1, []), true).

explore(Goal, Module, Depth, Ancestor) :-
    (   cuts(Goal) -> call(Module:Goal) ; follow(Goal, Module, Depth, Ancestor) ).

follow((First, Second), Module, Depth, Ancestor) :- !,
    follow(First, Module, Depth, Ancestor),
    follow(Second, Module, Depth, Ancestor).
follow((First ; Second), Module, Depth, Ancestor) :-
    First \= (_ -> _), First \= (_ *-> _), !,
    ( follow(First, Module, Depth, Ancestor) ; follow(Second, Module, Depth, Ancestor) ).
follow(Goal, Module, Depth, Ancestor) :-
    (   \+ has_plain_rules(Module:Goal)
    ->  call(Module:Goal)
    ;   Goal =@= Ancestor
    ->  throw(error(resource_error(endless), _))
    ;   ( Depth /\ (Depth - 1) =:= 0 -> copy_term(Goal, Last) ; Last = Ancestor ),
        Deeper is Depth + 1,
        clause(Module:Goal, Body),
        follow(Body, Module, Deeper, Last)
    ).

has_plain_rules(Goal) :-
    predicate_property(Goal, dynamic),
    \+ predicate_property(Goal, number_of_rules(0)),
    \+ predicate_property(Goal, tabled),
    term_attvars(Goal, []),
    \+ ( clause(Goal, Body), cuts(Body) ).

cuts(!).
cuts(Goal) :-
    member(Goal, [(First, Second), (First ; Second), (First -> Second), (First *-> Second)]),
    ( cuts(First) ; cuts(Second) ).
