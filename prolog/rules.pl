/* Evaluates a user's predicate. */
:- module(mrdm_rules, []).

%!  solve(+Module, +In, +Out) is det.
%   In holds solve(Goal, Inputs, Needed, Arguments) and then values for Inputs, term by term.
%   Out gets the arguments of each different solution, one a line. Needed must be ground.
solve(Module, In, Out) :-
    read_term(In, solve(Goal, Inputs, Needed, Arguments), [module(system)]),
    findall(Arguments,
            ( next_term(In, Inputs), Module:Goal, must_be_ground(Needed, Arguments) ),
            Found),
    sort(Found, Rows),
    length(Arguments, Arity),
    line_format(Arity, '', Format),
    write_rows(Rows, Format, Out).

next_term(In, Term) :-
    repeat,
    read_term(In, Read, [module(system)]),
    (   Read == end_of_file -> !, fail ; Term = Read ).

% A projected column may stay unbound, since nothing looks at it.
must_be_ground(Needed, Arguments) :-
    (   ground(Needed), acyclic_term(Arguments)
    ->  term_variables(Arguments, Unbound),
        fill(Unbound)
    ;   throw(unbound_answer(Arguments))
    ).

fill([]).
fill([[]|Variables]) :- fill(Variables).

line_format(0, Format, Format) :- !.
line_format(Arity, Start, Format) :-
    atom_concat(Start, '~k\n', Longer),
    Left is Arity - 1,
    line_format(Left, Longer, Format).

write_rows([], _, _).
write_rows([Row|Rows], Format, Out) :-
    format(Out, Format, Row),
    write_rows(Rows, Format, Out).
