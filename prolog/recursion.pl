/* Goals that can be solved in two ways: as plain Prolog does, or with tables.

Each ends on some programs where the other does not, and they agree on the set of answers. So they
take turns, with growing limits on inferences, until one ends. A site is a place in a clause. It
starts with the way that ended there last.

A turn ends only where a recursive clause calls in_turn/0. call_with_inference_limit/3 would end it
anywhere, even while findall/3 sets up its bag, and the findall/3 around it would then lose answers.
*/
:- module(mrdm_recursion, [first_answer/4, all_answers/4, unless_endless/3, in_turn/0]).
:- use_module(loops).
:- use_module(library(lists), [member/2]).
:- autoload(library(solution_sequences), [distinct/2, limit/2]).
:- meta_predicate first_answer(+, ?, 0, 0), all_answers(+, ?, 0, 0), unless_endless(?, 0, 0).
:- thread_local prefers_tables/1.
:- set_prolog_flag(optimise, true).

%!  first_answer(+Site, ?Shared, :Plain, :Tabled) is semidet.
%   As once(Plain), of which only Shared is used. Tables do not know which answer is the first,
%   so they settle it only if there is no second.
first_answer(Site, Shared, Plain, Tabled) :-
    take_turns(Site,
               ( Plain -> Found = [Shared] ; Found = [] ),
               only_answer(Shared, Tabled, Found)),
    Found = [Shared].

only_answer(Shared, Goal, Found) :-
    (   ground(Shared)
    ->  ( Goal -> Found = [Shared] ; Found = [] )
    ;   findall(Shared, limit(2, distinct(Shared, Goal)), Found),
        Found \= [_, _]
    ).

%!  all_answers(+Site, ?Shared, :Plain, :Tabled) is nondet.
all_answers(Site, Shared, Plain, Tabled) :-
    take_turns(Site, findall(Shared, Plain, Found), findall(Shared, Tabled, Found)),
    member(Shared, Found).

%!  unless_endless(?Shared, :Aggregate, :Goal) is nondet.
%   Call Aggregate, which takes every answer of Goal. If that is slow, see whether it can end at all.
unless_endless(Shared, Aggregate, Goal) :-
    (   b_getval(mrdm_captures, true)
    ->  call(Aggregate)
    ;   turn(1_000_000, findall(Shared, Aggregate, Found), ended)
    ->  member(Shared, Found)
    ;   \+ \+ turn(1_000_000, refuse_loop(Goal), _),
        call(Aggregate)
    ).

% A turn that is taken again would write its output again.
take_turns(Site, Plain, Tabled) :-
    (   b_getval(mrdm_captures, true)
    ->  call(Plain)
    ;   prefers_tables(Site)
    ->  tabled_turn(Site, Plain, Tabled, 20_000)
    ;   plain_turn(Site, Plain, Tabled, 20_000)
    ).

plain_turn(Site, Plain, Tabled, Limit) :-
    (   ends_within(Limit, Plain)
    ->  retractall(prefers_tables(Site))
    ;   Larger is 4 * Limit,
        tabled_turn(Site, Plain, Tabled, Larger)
    ).

% Tables explore more than plain Prolog, so their exception may be one that it never meets.
tabled_turn(Site, Plain, Tabled, Limit) :-
    Generous is 8 * Limit,
    (   catch(turn(Generous, Tabled, Outcome), Ball, raised(Ball, Outcome))
    ->  (   Outcome == out_of_turn
        ->  plain_turn(Site, Plain, Tabled, Limit)
        ;   Outcome = raised(Raised)
        ->  ( ends_within(Generous, Plain) -> true ; throw(Raised) )
        ;   ( prefers_tables(Site) -> true ; assertz(prefers_tables(Site)) )
        )
    ;   call(Plain)
    ).

raised(Ball, raised(Ball)) :-
    (   ( Ball == stopped ; Ball == out_of_turn ) -> throw(Ball) ; Ball \== needs_order ).

ends_within(Limit, Goal) :-
    catch(turn(Limit, Goal, ended), error(resource_error(_), _), fail).

% A turn may be taken within another, and ends with that one at the latest.
turn(Limit, Goal, Outcome) :-
    b_getval(mrdm_turn_ends, Outer),
    statistics(inferences, Now),
    ( Outer == never -> End is Now + Limit ; End is min(Outer, Now + Limit) ),
    catch(( b_setval(mrdm_turn_ends, End), once(Goal), Own = ended ),
          out_of_turn, Own = out_of_turn),
    b_setval(mrdm_turn_ends, Outer),
    ( Own == ended -> true ; in_turn ),
    Outcome = Own.

in_turn :-
    b_getval(mrdm_turn_ends, End),
    (   End \== never, statistics(inferences, Now), Now > End -> throw(out_of_turn) ; true ).
