"""A derived predicate as a Prolog clause, by which `query` and `verify` recheck it.

count_of_order(A,V) :- loan(A),
    aggregate_all(count, (loan_account_id(A,R1), order_account_id(_,R1)), V).
"""

from collections.abc import Iterable, Iterator

from mrdm.logic.constants import atom
from mrdm.logic.derivations import DatePart, Derivation, Function
from mrdm.logic.schema import ColumnRole, Link, Schema

# The days are counted from 0000-03-01, a Wednesday, so that a leap day ends its year.
_DATES = (
    "mrdm_field(T,At,N,X) :- sub_atom(T,At,N,_,S) -> atom_number(S,X) ; X = 0.",
    "mrdm_day(T,X) :- mrdm_field(T,0,4,Y0), mrdm_field(T,5,2,M0), mrdm_field(T,8,2,D), "
    "M is (M0+9) mod 12, Y is Y0 - M//10, "
    "X is 365*Y + Y//4 - Y//100 + Y//400 + (153*M+2)//5 + D - 1.",
)
_PARTS = {
    None: "number(C), X = C",
    DatePart.MONTH: "mrdm_field(C,5,2,X)",
    DatePart.HOUR: "mrdm_field(C,11,2,X)",
    DatePart.WEEKDAY: "mrdm_day(C,D), X is (D+2) mod 7 + 1",
    DatePart.DAYS_SINCE: "mrdm_day(C,D), mrdm_day(K,E), X is E-D",
    DatePart.DAYS_UNTIL: "mrdm_day(C,D), mrdm_day(K,E), X is D-E",
}
_TOTALS = {
    Function.SUM: "sum_list(Xs,S)",
    Function.MEAN: "length(Xs,N), N > 0, sum_list(Xs,All), S is All/N",
    Function.MIN: "min_member(S,Xs)",
    Function.MAX: "max_member(S,Xs)",
}


def clauses_of(derivations: Iterable[Derivation], schema: Schema) -> list[str]:
    own = sorted(derivations, key=lambda one: one.name)
    return [*(_clause(one, schema) for one in own), *_DATES * any(one.part for one in own)]


def cell_goal(schema: Schema, table: str, title: str, row: str, value: str) -> str:
    return f"{atom(schema.tables[table].columns[title].predicate)}({row},{value})"


def known_goal(schema: Schema, table: str, row: str, key: str, *, strictly: bool = False) -> str:
    """That a row of a dated table exists for the key."""
    if chains := schema.dating_chains(table):
        return ", ".join(_names_no_later_row(schema, chain, row, key) for chain in chains)
    title, own, limit = schema.tables[table].dated_by or "", f"Date{row}", f"Limit{row}"
    test = "@<" if strictly else "@=<"
    if schema.tables[table].columns[title].role is not ColumnRole.DATE:
        test = test[1:]
    goals = [
        cell_goal(schema, table, title, row, own),
        cell_goal(schema, schema.key or "", schema.as_of or "", key, limit),
        *(f"number({one})" for one in (own, limit) if test[0] != "@"),
    ]
    return f"{', '.join(goals)}, {own} {test} {limit}"


def _names_no_later_row(schema: Schema, chain: tuple[Link, ...], row: str, key: str) -> str:
    goals, end = [], chain[-1].target
    for link in chain:
        goals.append(f"{atom(schema.links[link])}({row},Of{row})")
        row = f"Of{row}"
    goals.append(cell_goal(schema, end, schema.tables[end].dated_by or "", row, "_"))
    return f"forall(({', '.join(goals)}), ({known_goal(schema, end, row, key)}))"


def _clause(one: Derivation, schema: Schema) -> str:
    head = f"{one.name}({','.join(['A', *one.constants, 'V'][: one.predicate.arity])})"
    rows = ", ".join(_goals(one, schema)) or "true"
    if one.function is Function.NONE:
        body = f"\\+ ({rows})"
    elif one.function is Function.COUNT:
        body = f"aggregate_all(count, ({rows}), V)"
    else:
        body = f"{rows}, S = X"
        if one.function in _TOTALS:
            body = f"findall(X, ({rows}), Xs), {_TOTALS[one.function]}"
        scale = None if one.decimals is None else 10**one.decimals
        rounded = f"(abs(S)*{scale} < 2**52 -> V is round(S*{scale})/{scale} ; V = S)"
        body += f", {rounded if scale else 'V = S'}"
    return f"{head} :- {atom(schema.tables[one.table].predicate)}(A), {body}."


def _goals(one: Derivation, schema: Schema) -> Iterator[str]:
    row = "A"
    for place, step in enumerate(one.path, 1):
        is_dated = schema.is_dated(step.end)
        is_used = place < len(one.path) or is_dated or any(one.columns())
        last, row = row, f"R{place}" if is_used else "_"
        ends = f"{row},{last}" if step.is_back else f"{last},{row}"
        yield f"{atom(schema.links[step.link])}({ends})"
        if is_dated:
            yield known_goal(schema, step.end, row, "A", strictly=step.end == one.table)
    if one.where:
        yield cell_goal(schema, one.end, one.where[0], row, one.where[1])
    if one.key_date is not None:
        yield cell_goal(schema, one.table, one.key_date, "A", "K")
    if one.column is not None:
        is_read = one.function not in (Function.NONE, Function.COUNT)
        yield cell_goal(schema, one.end, one.column, row, "C" if is_read else "_")
        yield from [_PARTS[one.part]] * is_read
