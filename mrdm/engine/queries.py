"""Answers queries in Prolog, with none of the search's code."""

import json
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import Any, NamedTuple

import numpy as np

from mrdm.engine.swipl import PrologError, Workspace
from mrdm.errors import LimitError
from mrdm.logic.facts import fact_lines, unique_rows
from mrdm.logic.literals import Argument, Literal, Predicate
from mrdm.logic.modes import Mode, Role, Slot
from mrdm.logic.relations import Relations, Table

type Typed = tuple[Sequence[Literal], Sequence[str]]
"""A query's literals, the key atom first, and the type of each of its variables."""

_BATCH = 256


class Check(NamedTuple):
    """What Prolog finds for a query. It is closed if `added`, the rest of its closure, is empty.

    `class_counts` follows `Relations.classes`. A query without answers has nothing added.
    """

    count: int  # type: ignore[assignment]
    class_counts: tuple[int, ...]
    added: tuple[Literal, ...]


class _Projection(NamedTuple):
    """A predicate without the columns that a literal has `_` in."""

    predicate: Predicate
    columns: tuple[int, ...]


class QueryEngine:
    def __init__(self, relations: Relations) -> None:
        self.relations = relations
        self._workspace = Workspace("queries")
        self._constants = {constant: number for number, constant in enumerate(relations.constants)}
        self._types: dict[str, int] = {}
        self._modes: dict[_Projection, list[Mode]] = defaultdict(list)
        for mode in relations.tables:
            columns = (at for at, slot in enumerate(mode.slots) if slot.role is not Role.IGNORED)
            self._modes[_Projection(mode.predicate, tuple(columns))].append(mode)
        self._loaded: dict[_Projection, int] = {}
        keys = np.column_stack([relations.keys, relations.key_classes])
        declaration = f":- dynamic([key/{keys.shape[1]}, mode/2, relation/3, rows/2]).\n"
        self._workspace.load([declaration, fact_lines("key", keys)])

    def answers(self, query: Typed, *, distinct: bool) -> list[list[int]]:
        """The number of the constant that each variable takes, in each answer."""
        answers: list[list[int]] = self._ask("answers", [query], distinct, 1)[0]
        return answers

    def keys(self, query: Typed, *, distinct: bool) -> list[list[int]]:
        keys: list[list[int]] = self._ask("keys", [query], distinct, 1)[0]
        return keys

    def count(self, query: Typed, *, distinct: bool) -> int:
        return sum(count for _, count in self._ask("count", [query], distinct, 1)[0][0])

    def check(self, queries: Iterable[Typed], *, distinct: bool, jobs: int = 1) -> Iterator[Check]:
        self._load(list(self._modes))
        projections = list(self._loaded)
        remaining = iter(queries)
        while batch := list(islice(remaining, _BATCH * jobs)):
            replies = self._ask("check", batch, distinct, min(jobs, len(batch)))
            for (literals, _), (pairs, codes) in zip(batch, replies, strict=True):
                counts = dict(pairs)
                added = (self._literal(projections[code[0]], code[1:]) for code in codes)
                yield Check(
                    sum(counts.values()),
                    tuple(counts.get(number, 0) for number in range(len(self.relations.classes))),
                    tuple(literal for literal in added if literal != literals[0]),
                )

    def _ask(self, task: str, queries: Sequence[Typed], distinct: bool, jobs: int) -> list[Any]:
        self._load(_projection(literal) for literals, _ in queries for literal in literals[1:])
        requests = [self._request(task, query, distinct) for query in queries]
        try:
            texts = self._workspace.run("serve", [requests[job::jobs] for job in range(jobs)])
        except PrologError as error:
            if str(error).startswith("resource_error"):
                raise LimitError("the query has more answers than Prolog can hold") from None
            raise
        replies: list[Any] = [None] * len(queries)
        for job, text in enumerate(texts):
            replies[job::jobs] = map(json.loads, text.splitlines())
        return replies

    def _request(self, task: str, query: Typed, distinct: bool) -> str:
        (key, *body), types = query
        rivals = _rivals(types, len(key.args)) if distinct else [0] * len(types)
        codes = [
            [
                self._loaded[_projection(literal)],
                *(self._code(arg) for arg in literal.args if arg is not None),
            ]
            for literal in body
        ]
        return f"[{task},{len(key.args)},{list(map(self._type, types))},{rivals},{codes}].\n"

    def _code(self, arg: int | str) -> int:
        """A constant that the data lacks gets a number that no fact has."""
        return -1 - arg if isinstance(arg, int) else self._constants.get(arg, len(self._constants))

    def _literal(self, projection: _Projection, codes: Sequence[int]) -> Literal:
        args: list[Argument] = [None] * projection.predicate.arity
        for column, code in zip(projection.columns, codes, strict=True):
            args[column] = -1 - code if code < 0 else self.relations.constants[code]
        return Literal(projection.predicate.name, tuple(args))

    def _type(self, name: str) -> int:
        return self._types.setdefault(name, len(self._types))

    def _load(self, projections: Iterable[_Projection]) -> None:
        new = [one for one in dict.fromkeys(projections) if one not in self._loaded]
        if new:
            numbers = {one: number for number, one in enumerate(new, len(self._loaded))}
            self._workspace.load(text for item in numbers.items() for text in self._clauses(*item))
            self._loaded.update(numbers)

    def _clauses(self, projection: _Projection, number: int) -> Iterator[str]:
        modes = self._modes.get(projection, [])
        tables: dict[int, Table] = {
            id(table): table for table in map(self.relations.tables.__getitem__, modes)
        }
        empty = np.empty((0, projection.predicate.arity), np.int32)
        table = unique_rows(np.concatenate([empty, *tables.values()])[:, list(projection.columns)])
        spreads = [int(np.count_nonzero(np.bincount(column))) for column in table.T]
        # An interrupted load may have left clauses under this number.
        yield f":- retractall(r{number}({','.join('_' * table.shape[1])})).\n"
        yield f":- retractall(relation({number},_,_)), retractall(mode({number},_)).\n"
        yield f"relation({number},r{number},{spreads}).\n"
        for mode in modes:
            slots = (self._slot(mode, mode.slots[column]) for column in projection.columns)
            yield f"mode({number},[{','.join(slots)}]).\n"
        yield fact_lines(f"r{number}", table)

    def _slot(self, mode: Mode, slot: Slot) -> str:
        if slot.is_variable:
            return f"type({self._type(slot.name)})"
        allowed = (
            [slot.name] if slot.role is Role.FIXED else self.relations.bias.cut_points.get(mode)
        )
        return "any" if allowed is None else f"among({list(map(self._code, allowed))})"


def _projection(literal: Literal) -> _Projection:
    columns = (at for at, arg in enumerate(literal.args) if arg is not None)
    return _Projection(literal.predicate, tuple(columns))


def _rivals(types: Sequence[str], key_arity: int) -> list[int]:
    """For each variable, the mask of those it must differ from. The key's may be equal."""
    masks: dict[str, int] = defaultdict(int)
    for variable, name in enumerate(types):
        masks[name] |= 1 << variable
    key = (1 << key_arity) - 1
    return [
        masks[name] & ~(key if variable < key_arity else 1 << variable)
        for variable, name in enumerate(types)
    ]
