/* Goals that can be solved in two ways: as plain Prolog does, or with tables.

Each ends on some programs where the other does not, and they agree on the set of answers. So they
take turns, with growing limits on inferences, until one ends. A site is a place in a clause. It
starts with the way that ended there last.
*/
:- module(mrdm_recursion, [first_answer/4, all_answers/4]).
:- use_module(library(lists), [member/2]).
:- autoload(library(solution_sequences), [distinct/2, limit/2]).
:- meta_predicate first_answer(+, ?, 0, 0), all_answers(+, ?, 0, 0).
:- thread_local prefers_tables/1.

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

take_turns(Site, Plain, Tabled) :-
    (   prefers_tables(Site)
    ->  tabled_turn(Site, Plain, Tabled, 20_000)
    ;   plain_turn(Site, Plain, Tabled, 20_000)
    ).

plain_turn(Site, Plain, Tabled, Limit) :-
    (   ends_within(Limit, Plain)
    ->  retractall(prefers_tables(Site))
    ;   Larger is 4 * Limit,
        tabled_turn(Site, Plain, Tabled, Larger)
    ).

% Tables explore more than plain Prolog, so their error may be one that it never meets.
tabled_turn(Site, Plain, Tabled, Limit) :-
    Generous is 8 * Limit,
    (   catch(call_with_inference_limit(Tabled, Generous, Outcome),
              error(Formal, _), Outcome = error(Formal, _))
    ->  (   Outcome == inference_limit_exceeded
        ->  plain_turn(Site, Plain, Tabled, Limit)
        ;   Outcome = error(_, _)
        ->  ( ends_within(Generous, Plain) -> true ; throw(Outcome) )
        ;   ( prefers_tables(Site) -> true ; assertz(prefers_tables(Site)) )
        )
    ;   call(Plain)
    ).

ends_within(Limit, Goal) :-
    catch(call_with_inference_limit(Goal, Limit, Outcome), error(resource_error(_), _), fail),
    Outcome \== inference_limit_exceeded.
