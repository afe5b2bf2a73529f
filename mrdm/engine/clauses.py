"""The Prolog text of a predicate: its facts and its rules, in the order of the files."""

from collections.abc import Iterator, Set

from mrdm.engine.analysis import RuleSet
from mrdm.engine.builtins import DCG_BASICS
from mrdm.engine.dispatch import refusal
from mrdm.engine.translation import Translator, clause_text, private_name
from mrdm.logic.facts import fact_lines
from mrdm.logic.literals import Literal, Predicate
from mrdm.logic.program import Program
from mrdm.logic.relations import Table
from mrdm.logic.terms import AND, applied, arguments, chain, spell

_ROWS_AT_ONCE = 200_000

IMPORTS = (
    ":- forall((member(M, [mrdm_goals, mrdm_guards, mrdm_recursion]),"
    " module_property(M, exports(Own)), member(P, Own)), import(M:P)).\n"
)


def has_set_version(predicate: Predicate, rules: RuleSet, program: Program) -> bool:
    """A table with modes, such as `sum` or `first`, may depend on the order of the answers."""
    return bool(rules.recursions(predicate)) and not program.rules.tabled.get(predicate)


def clauses_of(
    predicate: Predicate, rules: RuleSet, program: Program, with_sets: Set[Predicate]
) -> Iterator[str]:
    if any(call.predicate in DCG_BASICS and not call.is_own for call in rules.calls(predicate)):
        yield ":- use_module(library(dcg/basics), []).\n"
    modes, cycle = program.rules.tabled.get(predicate), rules.cycle(predicate)
    versions = ["data"]
    if predicate in with_sets:
        versions.append("table" if cycle or modes is not None else "set")
    for version in versions:
        name = private_name(predicate.name, version)
        yield f":- dynamic({name}/{predicate.arity}).\n"
        if modes:
            yield f":- table({name}({','.join(modes)})).\n"
        elif modes is not None or version == "table":
            yield f":- table({name}/{predicate.arity}).\n"
        table, start = program.facts.table(predicate), 0
        own = rules.own(predicate)
        for rule in own:
            end = max(start, rule.facts_before)
            yield from table_lines(name, table[start:end], program)
            body = Translator(rule, rules.defined, with_sets, cycle).body(as_set=version != "data")
            if cycle:  # a table goes on to new answers without entering the clause again
                is_tabled = modes is not None or version == "table"
                body = chain(AND, ["in_turn", body, *["in_turn"] * is_tabled])
            yield clause_text(applied(name, arguments(rule.head)), body)
            start = end
        yield from table_lines(name, table[start:], program)
        if any(rule.must_match for rule in own):
            error = f"existence_error(matching_rule,{_call(predicate.name, predicate)})"
            yield f"{_call(name, predicate)} :- throw(error({error},[])).\n"
    if "table" in versions:
        yield _table_entry(predicate, is_logical=rules.is_logical(predicate))


def refusing_clauses(predicate: Predicate) -> Iterator[str]:
    """In place of clauses that have a fault, which matters only if they are called."""
    for version in ("data", "set"):
        head = _call(private_name(predicate.name, version), predicate)
        yield f"{head} :- {spell(refusal(predicate.name, str(predicate.arity)))}.\n"


def table_lines(name: str, table: Table, program: Program) -> Iterator[str]:
    for start in range(0, len(table), _ROWS_AT_ONCE):
        yield fact_lines(name, program.facts.spell(table[start : start + _ROWS_AT_ONCE]))


def _table_entry(predicate: Predicate, *, is_logical: bool) -> str:
    """A table takes no variable with a constraint, such as `dif`, on it."""
    entry, tabled, plain = (
        _call(private_name(predicate.name, version), predicate)
        for version in ("set", "table", "data")
    )
    later = f"copy_term_nat({tabled}, Copy), Copy, Copy = {tabled}" if is_logical else plain
    return (
        f":- dynamic({private_name(predicate.name, 'set')}/{predicate.arity}).\n"
        f"{entry} :- ( term_attvars({tabled}, []) -> {tabled} ; {later} ).\n"
    )


def _call(name: str, predicate: Predicate) -> str:
    return str(Literal(name, tuple(range(predicate.arity)))) if predicate.arity else name
