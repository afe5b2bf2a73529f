/* What stands for a built-in in a user's rule, where the built-in itself would not do. */
:- module(mrdm_guards, [guarded_catch/3, guarded_assertion/1, guarded_format/3, guarded_capture/2,
                        guarded_output/1, guarded_term_to_atom/2, guarded_term_string/2,
                        guarded_atom_to_term/3, guarded_flag/2, has_library/1, constrain/1,
                        apart/2, enter_key/2, key_sees/2]).
:- meta_predicate guarded_catch(0, ?, 0), guarded_assertion(0), guarded_capture(?, 0), apart(?, 0).

%!  guarded_catch(:Goal, ?Catcher, :Recovery)
%   No rule can catch what ends it: a limit, or Ctrl-C.
guarded_catch(Goal, Catcher, Recovery) :-
    catch(Goal, Ball, recover(Ball, Catcher, Recovery)).

recover(Ball, Catcher, Recovery) :-
    (   \+ is_limit(Ball), Ball = Catcher -> call(Recovery) ; throw(Ball) ).

is_limit(stopped).
is_limit(out_of_turn).
is_limit(error(resource_error(_), _)).
is_limit(refused(_)).
is_limit(refused_goal(_, _)).

%!  guarded_assertion(:Goal) is det.
%   Prolog's own prints a backtrace.
guarded_assertion(Goal) :-
    (   \+ \+ guarded_catch(Goal, _, fail) -> true ; throw(error(assertion_failed, _)) ).

%!  guarded_capture(+Sink, :Goal) is semidet.
guarded_capture(Sink, Goal) :-
    ( is_text_sink(Sink) -> true ; domain_error(output_sink, Sink) ),
    b_getval(mrdm_captures, Outer),
    b_setval(mrdm_captures, true),
    with_output_to(Sink, Goal),
    b_setval(mrdm_captures, Outer).

is_text_sink(Sink) :-
    compound(Sink), functor(Sink, Kind, _), memberchk(Kind, [atom, string, codes, chars]).

%!  guarded_output(+Goal) is det.
%   It writes only to the text that guarded_capture/2 is making.
guarded_output(Goal) :-
    (   b_getval(mrdm_captures, true) -> captured(Goal) ; true ).

captured(format(Format)) :- !, captured(format(Format, [])).
captured(format(Format, Arguments)) :- !, checked_format(Format, Text), format(Text, Arguments).
captured(print(Term)) :- !, writeq(Term).
captured(Goal) :-
    functor(Goal, Name, Arity),
    (   memberchk(Name/Arity, [nl/0, write/1, writeln/1, writeq/1, write_canonical/1, tab/1,
                               put_char/1])
    ->  call(Goal)
    ;   ( memberchk(Name, [flush_output, ttyflush, debug, print_message]) ; names_stream(Goal) )
    ->  true
    ;   throw(refused_goal(Name, Arity))
    ).

names_stream(Goal) :-
    arg(1, Goal, Stream), ( Stream == user_error ; Stream == user_output ).

%!  guarded_term_to_atom(?Term, ?Text) is semidet.
%   Reading a quasi quotation would call the parser that it names.
guarded_term_to_atom(Term, Text) :- no_quotation(Text), term_to_atom(Term, Text).
guarded_term_string(Term, Text) :- no_quotation(Text), term_string(Term, Text).
guarded_atom_to_term(Text, Term, Names) :- no_quotation(Text), atom_to_term(Text, Term, Names).

no_quotation(Text) :-
    (   nonvar(Text),
        ( number(Text) -> fail ; text_to_string(Text, String) ),
        sub_string(String, _, _, _, "{|")
    ->  throw(refused('reads a term from text that has {| in it'))
    ;   true
    ).

%!  guarded_format(+Sink, +Format, +Arguments) is semidet.
%   It makes text, and prints nothing. The directives that can call a goal are refused.
guarded_format(Sink, Format, Arguments) :-
    (   is_text_sink(Sink) -> checked_format(Format, Text), format(Sink, Text, Arguments) ; true ).

checked_format(Format, Text) :-
    text_to_string(Format, Text),
    string_chars(Text, Chars),
    ( only_formats(Chars) -> true ; throw(refused('calls format/3 with ~p, ~W or ~@')) ).

only_formats([]).
only_formats([Char|Chars]) :-
    ( Char == '~' -> directive(Chars) ; only_formats(Chars) ).

directive(['`', _|Chars]) :- !, directive(Chars).
directive([Char|Chars]) :-
    (   sub_atom('0123456789*:', _, 1, _, Char)
    ->  directive(Chars)
    ;   sub_atom('acdDeEfgGiIknNqrRstw|+~', _, 1, _, Char)
    ->  only_formats(Chars)
    ).

%!  guarded_flag(?Flag, ?Value) is nondet.
%   Only the flags that say which Prolog this is. Others hold paths and arguments.
guarded_flag(Flag, Value) :-
    lists:member(Flag, [dialect, version, version_data, bounded, max_integer, min_integer, iso,
                        double_quotes, unix, windows, apple, threads]),
    current_prolog_flag(Flag, Value).

has_library(Name) :-
    ground(Name),
    format(atom(Path), '~w', [Name]),
    \+ sub_atom(Path, _, _, _, '..'),
    \+ is_absolute_file_name(Path),
    exists_source(library(Name)).

%!  constrain(+Constraint)
%   A goal of library(clpfd), which is slow to load, and not needed where the numbers are known.
constrain(Constraint) :-
    (   Constraint =.. [Name, Left, Right], comparison(Name, Test), known(Left), known(Right)
    ->  call(Test, Left, Right)
    ;   ( Constraint = #=(Variable, Value) ; Constraint = #=(Value, Variable) ),
        var(Variable), known(Value)
    ->  Variable is Value
    ;   ( current_predicate(clpfd:labeling/2) -> true ; use_module(library(clpfd), []) ),
        clpfd:Constraint
    ).

comparison(#=, =:=).
comparison(#\=, =\=).
comparison(#<, <).
comparison(#>, >).
comparison(#=<, =<).
comparison(#>=, >=).

known(Value) :- integer(Value), !.
known(Value) :-
    compound(Value),
    Value =.. [Operator, Left, Right],
    memberchk(Operator, [+, -, *]),
    known(Left),
    known(Right).

%!  apart(?Shared, :Goal)
%   The other variables of Goal stay unbound, so that bagof/3 does not group by them.
apart(Shared, Goal) :-
    copy_term_nat(Shared-Goal, Shared-Copy),
    call(Copy).

%!  enter_key(+Key, +Time) is det.
%   Under --as-of each key sees other facts, so what was tabled for the last one is dropped.
enter_key(Key, Time) :- abolish_private_tables, b_setval(mrdm_key, Key-Time).

%!  key_sees(+Time, ?Row) is semidet.
%   Whether what exists from Time on exists for the key. Its own row always does.
key_sees(Time, Row) :- b_getval(mrdm_key, Key-Now), ( Time =< Now -> true ; Row == Key ).
