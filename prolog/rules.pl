/* Evaluates a user's predicate. */
:- module(mrdm_rules, []).
:- use_module(goals, []).
:- use_module(guards, []).
:- use_module(loops).
:- use_module(recursion, []).
:- thread_local failed/2.

%!  solve(+Module, +In, +Out) is det.
%   In holds solve(Goal, Plain, Inputs, Needed, Call) and then values for Inputs, term by term.
%   Goal may use tables, and Plain is the same call without them.
%   Out gets a line for each call that an arithmetic error ends, an empty line, and then the
%   arguments of Call in each different solution, one a line. Needed must be ground.
solve(Module, In, Out) :-
    read_term(In, solve(Goal, Plain, Inputs, Needed, Call), [module(system)]),
    Call =.. [_|Arguments],
    nb_setval(mrdm_turn_ends, never),
    nb_setval(mrdm_captures, false),
    findall(Arguments,
            ( next_term(In, Inputs),
              answer(Module, Goal, Plain, Call),
              must_be_ground(Needed, Arguments)
            ),
            Found),
    forall(failed(Error, Failed), report_failure(Out, Error, Failed)),
    nl(Out),
    sort(Found, Rows),
    length(Arguments, Arity),
    line_format(Arity, '', Format),
    write_rows(Rows, Format, Out).

% The answers before an arithmetic error stand, as under catch/3. Only plain Prolog knows which
% those are.
answer(Module, Goal, Plain, Call) :-
    (   Goal == Plain
    ->  catch(Module:Plain, error(Formal, _), fail_call(Formal, Call))
    ;   catch(findall(Call, Module:Goal, Calls), error(Formal, _), must_be_arithmetic(Formal)),
        (   var(Formal) -> lists:member(Call, Calls)
        ;   is_endless(Module:Plain) -> fail_call(Formal, Call)
        ;   answer(Module, Plain, Plain, Call)
        )
    ).

is_endless(Goal) :-
    catch(( refuse_loop(Goal), fail ), error(Formal, _), true),
    Formal = resource_error(_).

fail_call(Formal, Call) :-
    must_be_arithmetic(Formal), assertz(failed(Formal, Call)), fail.

must_be_arithmetic(Formal) :-
    (   is_arithmetic(Formal) -> true ; throw(error(Formal, _)) ).

is_arithmetic(evaluation_error(_)).
is_arithmetic(domain_error(clpfd_expression, _)).
is_arithmetic(type_error(Type, _)) :-
    memberchk(Type, [evaluable, integer, not_less_than_zero, number, float, [], character]).

report_failure(Out, Error, Call) :-
    term_variables(Error-Call, Unbound),
    fill(Unbound, '$VAR'('_')),
    Options = [quoted(true), numbervars(true), max_depth(12)],
    format(Out, '~W\t~W~n', [Call, Options, Error, Options]).

%!  origin(+Module, +In, +Out) is det.
%   Out gets `system` or `library`, if Prolog has the predicate Name/Arity that In holds.
origin(_, In, Out) :-
    read_term(In, Name/Arity, [module(system)]),
    functor(Head, Name, Arity),
    (   current_predicate(system:Name/Arity) -> write(Out, system)
    ;   predicate_property(system:Head, autoload(_)) -> write(Out, library)
    ;   true
    ).

next_term(In, Term) :-
    repeat,
    read_term(In, Read, [module(system)]),
    (   Read == end_of_file -> !, fail ; Term = Read ).

% A projected column may stay unbound, since nothing looks at it.
must_be_ground(Needed, Arguments) :-
    (   ground(Needed), acyclic_term(Arguments)
    ->  term_variables(Arguments, Unbound),
        fill(Unbound, [])
    ;   throw(unbound_answer(Arguments))
    ).

fill([], _).
fill([Value|Variables], Value) :- fill(Variables, Value).

line_format(0, Format, Format) :- !.
line_format(Arity, Start, Format) :-
    atom_concat(Start, '~k\n', Longer),
    Left is Arity - 1,
    line_format(Left, Longer, Format).

write_rows([], _, _).
write_rows([Row|Rows], Format, Out) :-
    format(Out, Format, Row),
    write_rows(Rows, Format, Out).
