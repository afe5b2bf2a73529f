"""Cut relations into horizontal partitions."""

from collections import defaultdict
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from mrdm.logic.labels import variable_types
from mrdm.logic.modes import Mode, Role
from mrdm.logic.relations import Relations, Table


class Part(NamedTuple):
    """`is_whole` says that more variables would reach no further fact."""

    relations: Relations
    is_whole: bool


class _Column(NamedTuple):
    type: str
    is_input: bool
    values: NDArray[np.int32]


def split_relations(relations: Relations, parts: int, max_vars: int) -> list[Part]:
    """At most `parts` parts, none without keys unless there are no keys at all."""
    splitter = _Splitter(relations, max_vars - relations.keys.shape[1])
    return [splitter.part(keys) for keys in splitter.deal(max(1, min(parts, len(relations.keys))))]


class _Splitter:
    def __init__(self, relations: Relations, depth: int) -> None:
        self.relations, self.depth = relations, depth
        self.key_types = variable_types(relations.bias.key)
        self.tables: dict[Mode, Table] = {
            mode: table for mode, table in relations.tables.items() if variable_types(mode)
        }
        self.columns = {
            mode: [
                _Column(slot.name, slot.role is Role.INPUT, np.ascontiguousarray(table[:, index]))
                for index, slot in enumerate(mode.slots)
                if slot.is_variable
            ]
            for mode, table in self.tables.items()
        }

    def deal(self, parts: int) -> list[NDArray[np.intp]]:
        """Deal the keys to and fro, the most work first, so that parts are equal and alike."""
        order = np.argsort(-self._work(), kind="stable")
        turns = np.arange(len(order)) % (2 * parts)
        owners = np.minimum(turns, 2 * parts - 1 - turns)
        return [np.sort(order[owners == part]) for part in range(parts)]

    def part(self, keys: NDArray[np.intp]) -> Part:
        """The facts among the objects that these keys link, one literal for each variable."""
        reached: dict[str, NDArray[np.bool_]] = defaultdict(
            lambda: np.zeros(len(self.relations.constants), bool)
        )
        for name, column in zip(self.key_types, self.relations.keys[keys].T, strict=True):
            reached[name][column] = True
        for _ in range(self.depth):
            if not (found := self._next_objects(reached)):
                break
            for name, values in found:
                reached[name][values] = True
        tables = {
            mode: self.tables[mode][np.all([reached[c.type][c.values] for c in columns], axis=0)]
            for mode, columns in self.columns.items()
        }
        relations = replace(
            self.relations,
            keys=self.relations.keys[keys],
            key_classes=self.relations.key_classes[keys],
            tables={mode: table for mode, table in tables.items() if len(table)},
        )
        return Part(_compact(relations), not self._next_objects(reached))

    def _next_objects(
        self, reached: dict[str, NDArray[np.bool_]]
    ) -> list[tuple[str, NDArray[np.int32]]]:
        found = []
        for columns in self.columns.values():
            known = [reached[column.type][column.values] for column in columns]
            inputs = [rows for rows, column in zip(known, columns, strict=True) if column.is_input]
            linked = np.all(inputs, axis=0) if inputs else np.any(known, axis=0)
            for rows, column in zip(known, columns, strict=True):
                if not column.is_input and (fresh := linked & ~rows).any():
                    found.append((column.type, column.values[fresh]))
        return found

    def _work(self) -> NDArray[np.float64]:
        """For each key, the number of walks of up to two facts that start at it."""
        constants = len(self.relations.constants)
        walks: dict[str, NDArray[np.float64]] = defaultdict(lambda: np.zeros(constants))
        for _ in range(2):
            longer: dict[str, NDArray[np.float64]] = defaultdict(lambda: np.zeros(constants))
            for columns in self.columns.values():
                starts = [column for column in columns if column.is_input] or columns
                for start in starts:
                    weights = np.ones(len(start.values))
                    for column in columns:
                        if column is not start and not column.is_input:
                            weights += walks[column.type][column.values]
                    longer[start.type] += np.bincount(start.values, weights, constants)
            walks = longer
        columns_of_keys = zip(self.key_types, self.relations.keys.T, strict=True)
        work: NDArray[np.float64] = np.sum([walks[name][c] for name, c in columns_of_keys], axis=0)
        return work


def _compact(relations: Relations) -> Relations:
    """Without the constants of other parts."""
    used = np.zeros(len(relations.constants), bool)
    for table in (relations.keys, *relations.tables.values()):
        used[table] = True
    numbers = np.cumsum(used, dtype=np.int32) - 1
    return replace(
        relations,
        constants=[relations.constants[index] for index in np.flatnonzero(used).tolist()],
        keys=numbers[relations.keys],
        tables={mode: numbers[table] for mode, table in relations.tables.items()},
    )
