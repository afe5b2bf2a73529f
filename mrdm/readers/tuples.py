"""Facts given as Python values."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from typing import Any

from mrdm.errors import MrdmError
from mrdm.logic.constants import atom, from_python
from mrdm.logic.program import Program
from mrdm.syntax.limits import MAX_ARITY

type PythonFacts = Mapping[str, Iterable[Any]] | Iterable[tuple[Any, ...]]
"""`{"parent": [("ann", "bob")], "male": ["bob"]}`, or `[("parent", "ann", "bob")]`."""


def read_tuples(facts: PythonFacts, program: Program) -> None:
    for name, rows in (facts if isinstance(facts, Mapping) else _by_name(facts)).items():
        if not isinstance(name, str) or isinstance(rows, str) or not isinstance(rows, Iterable):
            raise MrdmError(f"facts must map a name to a list of rows, not {name!r} to {rows!r}")
        by_arity = defaultdict(list)
        for row in rows:
            values = row if isinstance(row, Iterable) and not isinstance(row, str) else (row,)
            cells = tuple(values)
            by_arity[len(cells)].append(cells)
        for arity, tuples in by_arity.items():
            if not 0 < arity <= MAX_ARITY:
                raise MrdmError(f"a fact of {name} must have from 1 to {MAX_ARITY} arguments")
            columns = [map(from_python, column) for column in zip(*tuples, strict=True)]
            try:
                program.facts.add_columns(atom(name), columns)
            except (TypeError, ValueError) as error:
                raise MrdmError(f"in a fact of {name}: {error}") from None


def _by_name(facts: Iterable[tuple[Any, ...]]) -> dict[str, list[tuple[Any, ...]]]:
    rows = defaultdict(list)
    for fact in facts:
        if not isinstance(fact, tuple | list) or not fact or not isinstance(fact[0], str):
            raise MrdmError(f"a fact is a tuple such as ('parent', 'ann', 'bob'), not {fact!r}")
        rows[fact[0]].append(fact[1:])
    return rows
