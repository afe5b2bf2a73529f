/* Answers, counts and closures of queries, straight from their definitions.

Everything is a number here, so that requests and replies are JSON as well as Prolog. A literal is
[Relation|Arguments], where a constant is its number and variable I is -1-I. The module holds:

    key(Key..., Class)
    relation(Relation, Name, Spreads)   Name has its facts; Spreads counts each column's values
    mode(Relation, Slots)               a slot is type(Type), any or among(Constants)

A request is [Task, KeyArity, Types, Rivals, Literals], with a type and a mask for each variable.
*/
:- module(mrdm_queries, []).
:- use_module(library(apply), [maplist/3, maplist/4, foldl/5]).
:- use_module(library(lists), [append/3, clumped/2, member/2, same_length/2]).
:- use_module(plans).

serve(Module, In, Out) :-
    repeat,
    read_term(In, Request, []),
    (   Request == end_of_file
    ->  !
    ;   once(reply(Module, Request, Reply)),
        format(Out, '~w~n', [Reply]),
        fail
    ).

reply(Module, [Task, KeyArity, Types, Rivals, Codes], Reply) :-
    foldl(variable, Rivals, Variables, 1, _),
    maplist(arg(2), Variables, Answer),
    length(Key, KeyArity),
    append(Key, _, Answer),
    Tuple =.. [v|Answer],
    maplist(literal(Module, Tuple), Codes, Literals),
    Bound is (1 << KeyArity) - 1,
    Query = query{module:Module, key:Key, answer:Answer, tuple:Tuple, variables:Variables,
                  types:Types, codes:Codes, literals:Literals, bound:Bound},
    task(Task, Query, Reply).

variable(Rivals, variable(Bit, _, Rivals), Bit, Next) :-
    Next is Bit << 1.

task(answers, Query, Answers) :-
    solutions(Query, all, Found),
    findall(Answer, member(_-Answer, Found), Answers).
task(keys, Query, Keys) :-
    solutions(Query, one, Found),
    findall(Query.key, member(_-Query.answer, Found), Keys).
task(count, Query, [Counts, []]) :-
    solutions(Query, one, Found),
    class_counts(Found, Counts).
task(check, Query, [Counts, Added]) :-
    solutions(Query, one, Found),
    class_counts(Found, Counts),
    closure(Query, Found, Added).

% Class-Answer pairs: all of them, or one for each key that has any.
solutions(Query, Wanted, Found) :-
    plan(Query.literals, Query.bound, Query.variables, Wanted, Goal),
    append(Query.key, [Class], Arguments),
    KeyGoal =.. [key|Arguments],
    Module = Query.module,
    findall(Class-Query.answer, Module:(KeyGoal, Goal), Found).

class_counts(Found, Counts) :-
    findall(Class, member(Class-_, Found), Classes),
    msort(Classes, Sorted),
    clumped(Sorted, Pairs),
    findall([Class, Count], member(Class-Count, Pairs), Counts).

%!  closure(+Query, +Found, -Added) is det.
%   What holds in all answers holds in the first, so that one gives the candidates. A candidate
%   is added if no answer is a counter-example.
closure(_, [], []).
closure(Query, [Class-First|Found], Added) :-
    findall(Code, true_of(Query, First, Code), Codes),
    sort(Codes, Candidates),
    unrefuted(Candidates, Query, [Class-First|Found], [], Added).

true_of(Query, Answer, [Relation|Codes]) :-
    Module = Query.module,
    Module:mode(Relation, Slots),
    Module:relation(Relation, Name, _),
    same_length(Slots, Values),
    Goal =.. [Name|Values],
    place_variables(Slots, Values, Codes, Query.types, Answer, Module:Goal),
    Module:Goal,
    maplist(allowed, Slots, Values),
    \+ memberchk([Relation|Codes], Query.codes).

place_variables([], [], [], _, _, _).
place_variables([Slot|Slots], [Value|Values], [Code|Codes], Types, Answer, Goal) :-
    (   Slot = type(Type)
    ->  typed_value(Types, Answer, Type, -1, Code, Value),
        \+ \+ Goal
    ;   Code = Value
    ),
    place_variables(Slots, Values, Codes, Types, Answer, Goal).

typed_value([Type|_], [Value|_], Type, Code, Code, Value).
typed_value([_|Types], [_|Values], Type, Code0, Code, Value) :-
    Code1 is Code0 - 1,
    typed_value(Types, Values, Type, Code1, Code, Value).

allowed(Slot, Value) :-
    (   Slot = among(Constants) -> memberchk(Value, Constants) ; true ).

% The answers at hand are tried before a search, and a search adds its counter-example to them.
unrefuted([], _, _, _, []).
unrefuted([Code|Codes], Query, Found, Extra, Added) :-
    call_of(Query.module, Query.tuple, Code, Test, Mask),
    Module = Query.module,
    Answer = Query.answer,
    (   \+ \+ ( ( member(Answer, Extra) ; member(_-Answer, Found) ), \+ Module:Test )
    ->  Known = Extra, Added = Rest
    ;   counter_example(Query, absent(Test, Mask), Found, Counter)
    ->  Known = [Counter|Extra], Added = Rest
    ;   Known = Extra, Added = [Code|Rest]
    ),
    unrefuted(Codes, Query, Found, Known, Rest).

counter_example(Query, Absent, Found, Counter) :-
    plan([Absent|Query.literals], Query.bound, Query.variables, one, Goal),
    append(Query.key, _, Covered),
    Module = Query.module,
    findall(Query.answer, Module:(lists:member(_-Covered, Found), Goal -> true), [Counter]).

literal(Module, Tuple, [Relation|Codes], literal(Goal, Mask, Rows, Spreads)) :-
    call_of(Module, Tuple, [Relation|Codes], Goal, Mask),
    Module:relation(Relation, _, Widths),
    maplist(spread, Codes, Widths, Spreads),
    matching_rows(Module, Goal, Rows).

call_of(Module, Tuple, [Relation|Codes], Goal, Mask) :-
    Module:relation(Relation, Name, _),
    foldl(argument(Tuple), Codes, Arguments, 0, Mask),
    Goal =.. [Name|Arguments].

argument(_, Code, Code, Mask, Mask) :-
    Code >= 0,
    !.
argument(Tuple, Code, Variable, Mask0, Mask) :-
    Position is -Code,
    arg(Position, Tuple, Variable),
    Mask is Mask0 \/ 1 << (Position - 1).

spread(Code, Width, Bit-Width) :-
    (   Code >= 0 -> Bit = 0 ; Bit is 1 << (-1 - Code) ).

matching_rows(Module, Goal, Rows) :-
    variant_hash(Goal, Hash),
    (   Module:rows(Hash, Known)
    ->  Rows = Known
    ;   findall(x, Module:Goal, Matches),
        length(Matches, Rows),
        assertz(Module:rows(Hash, Rows))
    ).
