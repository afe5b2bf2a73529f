/* Jobs: goals that read one file and write another, each on a thread of its own.

Python only starts a job and asks whether it has ended, so it stays free to stop one at any time.
*/
:- module(mrdm_jobs, []).

% A collector thread would not survive a fork of the Python process.
:- set_prolog_gc_thread(false).
:- initialization(message_queue_create(_, [alias(mrdm_ended)])).

%!  start(+Job, :Goal, +Stem) is det.
%   Call Goal with streams on Stem.in and Stem.out. An error goes to Stem.error.
start(Job, Goal, Stem) :-
    thread_create(run(Goal, Stem), _,
                  [alias(Job), at_exit(thread_send_message(mrdm_ended, Job))]).

%!  ended(+Job, +Seconds) is semidet.
ended(Job, Seconds) :-
    thread_get_message(mrdm_ended, Job, [timeout(Seconds)]),
    thread_join(Job, _).

stop(Job) :-
    catch(thread_signal(Job, throw(stopped)), _, true).

run(Goal, Stem) :-
    catch(with_file(Stem, in, read, In, with_file(Stem, out, write, Out, call(Goal, In, Out))),
          Error, true),
    (   var(Error)
    ->  with_file(Stem, done, write, _, true)
    ;   with_file(Stem, error, write, Report, report(Report, Error))
    ).

with_file(Stem, Extension, Mode, Stream, Goal) :-
    atomic_list_concat([Stem, '.', Extension], File),
    setup_call_cleanup(open(File, Mode, Stream, [encoding(utf8), newline(posix)]),
                       ( once(Goal), ( Mode == write -> flush_output(Stream) ; true ) ),
                       close(Stream, [force(true)])).

report(Stream, Error) :-
    (   Error = error(Formal, _) -> true ; Formal = Error ),
    write_term(Stream, Formal, [quoted(true), max_depth(12)]).

%!  load(+Module, +In, +Out) is det.
%   Add clauses to a module that sees nothing but the system's predicates. The only directives
%   are those that mrdm writes itself.
load(Module, In, _) :-
    set_module(Module:base(system)),
    repeat,
    read_term(In, Clause, [module(system)]),
    (   Clause == end_of_file
    ->  !
    ;   Clause = (:- Declaration)
    ->  once(Module:Declaration), fail
    ;   assertz(Module:Clause), fail
    ).

%!  clear(+Module) is det.
clear(Module) :-
    forall(( current_predicate(Module:Name/Arity),
             functor(Head, Name, Arity),
             \+ predicate_property(Module:Head, imported_from(_)),
             predicate_property(Module:Head, dynamic)
           ),
           retractall(Module:Head)).
