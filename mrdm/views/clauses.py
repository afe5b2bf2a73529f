"""Queries as Prolog clauses."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import combinations, count

import numpy as np
from numpy.typing import NDArray

from mrdm.grounding.derived.asked import with_only
from mrdm.grounding.derived.clauses import clauses_of, known_goal
from mrdm.grounding.hiding import dated_types, on_other_dates
from mrdm.logic.constants import COMPARISONS
from mrdm.logic.labels import input_masks, labels_of, mode_numbers
from mrdm.logic.language import Bias
from mrdm.logic.literals import Literal, variable_name
from mrdm.logic.modes import Role
from mrdm.logic.schema import Schema
from mrdm.queries.linking import link_order
from mrdm.storage.queries import QuerySet
from mrdm.views.display import is_trivial, only

HEAD = "mrdm_query"
_INDENT = "\n    "


def clause_lines(queries: QuerySet, indexes: NDArray[np.intp]) -> Iterator[str]:
    """`mrdm_query(Id, Key...)` holds, once for each answer, for the keys that query Id covers.

    Where keys have classes, the data holds them in some other shape than the key atom. So the
    clauses leave it out, and are called with a key.
    """
    header = queries.header
    key, distinct = queries.key_atom, header.language.distinct
    arity = len(key.args)
    call = Literal(HEAD, ("Id", *key.args))
    yield ":- encoding(utf8).\n"
    yield f"% {call} holds if query Id covers the key {key}. Load the data too.\n"
    if header.classes:
        yield "% Call it with the key bound.\n"
    yield f":- dynamic {call.predicate}.\n"
    part = queries.take(indexes)
    used = (queries.literal_objects[row] for row in set(part.members.tolist()))
    yield from definition_lines(header.language.bias, used)
    shown = only(part, ~is_trivial(queries, part))
    inputs = input_masks(header.language.bias, queries.labels)
    for place, index in enumerate(indexes.tolist()):
        rows = shown.members_of(place)
        if len(rows) < part.starts[place + 1] - part.starts[place]:
            rows = _runnable(queries, rows, inputs) or part.members_of(place)
        goals = [key] * (not header.classes) + [queries.literal_objects[row] for row in rows]
        if distinct:
            goals = with_inequalities(goals, queries.types_of(index), arity)
        total, _, *classes = queries.tallies[index].tolist()
        notes = [f"{name}: {own}" for name, own in zip(header.classes, classes, strict=True)]
        yield f"\n% {', '.join([f'count: {total}', *notes])}\n"
        yield clause_text(Literal(HEAD, (str(index), *key.args)), goals, header.language.bias)


def definition_lines(bias: Bias, goals: Iterable[Literal]) -> Iterator[str]:
    """The rules of mrdm's own predicates. Of the many derived ones, those that the goals call."""
    bias = with_only(bias, {bias.modes[at] for goal in goals for at in bias.modes_with(*goal)})
    derived = clauses_of(bias.derivations, bias.schema) if bias.schema else []
    return (text.removesuffix(".") + ".\n" for text in (*bias.definitions, *derived))


def _runnable(queries: QuerySet, rows: list[int], inputs: list[list[int]]) -> list[int] | None:
    """The rows in an order that respects the modes, if there is one."""
    masks = []
    for row in rows:
        slots = [arg for arg in queries.literal_objects[row].args if isinstance(arg, int)]
        modes = [
            sum({1 << variable for slot, variable in enumerate(slots) if mask >> slot & 1})
            for mask in inputs[queries.literals[row, 0]]
        ]
        masks.append((sum({1 << variable for variable in slots}), modes))
    order = link_order(len(queries.key_atom.args), masks)
    return [rows[place] for place in order] if len(order) == len(rows) else None


def with_inequalities(goals: list[Literal], types: Sequence[str], arity: int) -> list[Literal]:
    """Each comes as soon as both of its variables are bound."""
    firsts = {
        variable: place
        for place, goal in reversed([*enumerate(goals)])
        for variable in goal.variables
    }
    after = [[goal] for goal in goals]
    for one, two in combinations(range(len(types)), 2):
        if two >= arity and types[one] == types[two]:
            after[max(firsts.get(one, 0), firsts[two])].append(Literal("\\==", (one, two)))
    return [goal for group in after for goal in group]


def clause_text(head: Literal, goals: Sequence[Literal], bias: Bias) -> str:
    """A clause that calls each rule as it was called for mining. `goals` are in a linked order."""
    uses = Counter(arg for goal in (head, *goals) for arg in goal.args if isinstance(arg, int))
    dated = _dated_rows(goals, bias)
    private = on_other_dates(bias) if dated else set()
    uses.update([*dated, *[0] * len(dated)])
    names = {variable: variable_name(variable) if n > 1 else "_" for variable, n in uses.items()}
    spare = map(variable_name, count(max(uses, default=0) + 1))
    bound, texts = set(head.variables), []
    for goal in goals:
        calls = []
        for unbound in _unbound_positions(goal, bound, bias):
            args = [names[arg] if isinstance(arg, int) else arg or "_" for arg in goal.args]
            tests = ""
            for at in unbound:
                args[at], wanted = next(spare), args[at]
                tests += f", {args[at]} == {f'({wanted})' if wanted in COMPARISONS else wanted}"
            calls.append(_call(goal, args, bias) + tests)
        texts.append(calls[0] if len(calls) == 1 else f"( {' ; '.join(calls)} )")
        for row in sorted(dated.keys() & {*goal.variables} - bound):
            texts.append(known_goal(bias.schema or Schema(), dated[row], names[row], names[0]))
        if goal.predicate in private:
            texts += (f"{names[row]} == {names[0]}" for row in goal.variables[:1] if row)
        bound.update(goal.variables)
    shown = Literal(head.name, tuple(names[a] if isinstance(a, int) else a for a in head.args))
    return f"{shown}{' :-' + _INDENT if goals else ''}{', '.join(texts)}.\n"


def _dated_rows(goals: Sequence[Literal], bias: Bias) -> dict[int, str]:
    """Under `--as-of`, the table of each variable but the key whose rows may be later."""
    if bias.schema is None or bias.schema.as_of is None:
        return {}
    tables = dated_types(bias, bias.schema)
    return {
        arg: tables[slot.name]
        for goal in goals
        for label in labels_of(bias, goal)
        for arg, slot in zip(goal.args, label.slots, strict=True)
        if isinstance(arg, int) and arg and slot.name in tables
    }


def _call(goal: Literal, args: list[str], bias: Bias) -> str:
    if goal.name == "\\==" and all(isinstance(arg, int) for arg in goal.args):
        return " \\== ".join(args)
    text = f"{goal.name}({','.join(args)})"
    return f"catch({text}, error(_,_), fail)" if str(goal.predicate) in bias.failing else text


def _unbound_positions(goal: Literal, bound: set[int], bias: Bias) -> list[list[int]]:
    """For each mode that can call the goal, the arguments to compare only after the call.

    With `band(X,old) :- ..., !.` and `band(_,young).`, `band(X,young)` holds for the old too.
    """
    if str(goal.predicate) not in bias.unsteady:
        return [[]]
    found = []
    for number in sorted({n for own in mode_numbers(bias, labels_of(bias, goal)) for n in own}):
        mode = bias.modes[number]
        if all(goal.args[at] in bound for at in mode.positions(Role.INPUT)):
            outputs = mode.positions(Role.OUTPUT)
            known = [at for at in outputs if goal.args[at] in {*bound, *goal.args[:at]}]
            found.append(known + mode.positions(Role.CONSTANT) * (mode not in bias.cut_points))
    return [one for at, one in enumerate(found) if one not in found[:at]] or [[]]
