"""Queries as Prolog clauses."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import combinations

import numpy as np
from numpy.typing import NDArray

from mrdm.logic.labels import input_masks
from mrdm.logic.literals import Literal, variable_name
from mrdm.queries.linking import link_order
from mrdm.storage.queries import QuerySet
from mrdm.views.display import is_trivial, only

HEAD = "mrdm_query"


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
    for definition in header.language.bias.definitions:
        yield definition.removesuffix(".") + ".\n"
    part = queries.take(indexes)
    shown = only(part, ~is_trivial(queries, part))
    inputs = input_masks(header.language.bias, queries.labels)
    for place, index in enumerate(indexes.tolist()):
        rows = shown.members_of(place)
        if len(rows) < part.starts[place + 1] - part.starts[place]:
            rows = _runnable(queries, rows, inputs) or part.members_of(place)
        goals = [key] * (not header.classes) + [queries.literal_objects[row] for row in rows]
        if distinct:
            goals = _with_inequalities(goals, queries.types_of(index), arity)
        count, _, *classes = queries.tallies[index].tolist()
        notes = [f"{name}: {own}" for name, own in zip(header.classes, classes, strict=True)]
        yield f"\n% {', '.join([f'count: {count}', *notes])}\n"
        yield _clause(Literal(HEAD, (str(index), *key.args)), goals)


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


def _with_inequalities(goals: list[Literal], types: Sequence[str], arity: int) -> list[Literal]:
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


def _clause(head: Literal, goals: list[Literal]) -> str:
    uses = Counter(arg for goal in (head, *goals) for arg in goal.args if isinstance(arg, int))
    names = {variable: variable_name(variable) if n > 1 else "_" for variable, n in uses.items()}

    def spell(goal: Literal) -> str:
        args = [names[arg] if isinstance(arg, int) else arg or "_" for arg in goal.args]
        if goal.name == "\\==" and all(isinstance(arg, int) for arg in goal.args):
            return " \\== ".join(args)
        return f"{goal.name}({','.join(args)})"

    return spell(head) + (" :-\n    " if goals else "") + ", ".join(map(spell, goals)) + ".\n"
