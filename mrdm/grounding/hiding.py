"""`--as-of`: for each key, the rows that are dated later do not exist.

Keys share rows, so a row that leads on to dated ones gets a copy for each date that reaches it.
With loans of 1995 and 1997 on account 7, which got a card in 1996, the facts

    loan_account(l1,7).  loan_account(l2,7).  card_account(c,7).

become

    loan_account(l1,as_of(7,1995)).  loan_account(l2,as_of(7,1997)).  card_account(c,as_of(7,1997)).
"""

from collections import defaultdict
from dataclasses import replace
from functools import cache

import numpy as np
from numpy.typing import NDArray

from mrdm.errors import LimitError, MrdmError
from mrdm.grounding.derived.joins import Joins, Numbers
from mrdm.grounding.reach import MAX_ROWS, join
from mrdm.grounding.thresholds import read_definition
from mrdm.logic.constants import atom
from mrdm.logic.language import Bias
from mrdm.logic.literals import Predicate
from mrdm.logic.modes import VARIABLE, Mode, Role
from mrdm.logic.program import Program
from mrdm.logic.relations import Relations, Table
from mrdm.logic.schema import Schema
from mrdm.logic.sheets import MISSING, Cells

type _Pairs = NDArray[np.int64]
"""Each a time in the high half and a row in the low. Times count the keys' dates from 0."""
_ROW = (1 << 32) - 1


def dated_types(bias: Bias, schema: Schema) -> dict[str, str]:
    """The dated table of each type that has one. Declared modes may have their own type names."""
    tables = {atom(table.predicate): name for name, table in schema.tables.items()}
    origins = schema.origins()
    for mode in (bias.key, *bias.modes):
        if origin := origins.get(mode.predicate):
            ends = [origin.table, *([origin.link.target] if origin.link else [])]
            for slot, end in zip(mode.slots, ends, strict=False):
                if slot.is_variable and tables.setdefault(slot.name, end) != end:
                    raise MrdmError(
                        f"--as-of needs a type for each table, but {slot.name} stands for rows of "
                        f"both {tables[slot.name]} and {end}"
                    )
    return {kind: name for kind, name in tables.items() if schema.is_dated(name)}


def on_other_dates(bias: Bias) -> set[Predicate]:
    """The predicates that read `Schema.other_dates`, and so hold of no row but the key."""
    schema = bias.schema or Schema()
    if not (cells := {(schema.key, title) for title in schema.other_dates()}):
        return set()
    found = {one for one, origin in schema.origins().items() if origin[:2] in cells}
    found |= {one.predicate for one in bias.derivations if (one.end, one.column) in cells}
    rules = (read_definition(text)[0] for text in bias.definitions)
    return found | {rule.predicate for rule in rules if rule.source in found}


def hide_later_rows(relations: Relations, program: Program, steps: int) -> tuple[Relations, bool]:
    """For queries with `steps` more variables than the key, and whether that serves any number."""
    hider = _Hider(relations, program)
    is_whole = hider.reach(steps + bool(steps))  # one more may show that there are no more
    tables = {mode: table for mode in relations.tables if len(table := hider.copied(mode))}
    return replace(relations, tables=tables, constants=program.facts.constants()), is_whole


class _Hider:
    def __init__(self, relations: Relations, program: Program) -> None:
        self._joins, self._tables = Joins(program), relations.tables
        schema, keys = self._joins.schema, relations.keys[:, 0]
        self._key = relations.bias.key.slots[0].name
        self._dated = dated_types(relations.bias, schema)
        # For each argument that may be a row, its type. One that is ignored is a row all the same.
        self._kinds = {
            mode: {
                at: kind
                for at, kind in enumerate(program.column_types.get(mode.predicate, ()))
                if kind
            }
            | {at: mode.slots[at].name for at in mode.positions(*VARIABLE)}
            for mode in self._tables
        }
        self._ways = [
            (mode, start, end)
            for mode, kinds in self._kinds.items()
            for start in mode.positions(Role.INPUT) or mode.positions(*VARIABLE)
            for end in kinds.keys() - {start}
        ]
        self._copied = self._leading_to_dates()
        dates = np.fmax(self._dates(self._key, keys), -np.inf)
        self._times, firsts, times = np.unique(dates, return_index=True, return_inverse=True)
        rows = self._joins.places(schema.key or "", keys[firsts])
        self._spelt = self._joins.cells(schema.key or "", schema.as_of or "")[rows]
        self._private = on_other_dates(replace(relations.bias, schema=schema))
        if any(mode.predicate in self._private for mode in self._tables) and any(
            self._kinds[mode][end] == self._key for mode, _, end in self._ways
        ):  # keys of one date see different cells of each other, so each has a time of its own
            self._times, self._spelt, times = dates, keys, np.arange(len(keys))
        self._own = times << 32 | keys
        self._pairs: dict[str, _Pairs] = defaultdict(lambda: np.empty(0, np.int64))
        self._pairs[self._key] = np.sort(self._own)
        self._copies = cache(self._copies_of)

    def reach(self, steps: int) -> bool:
        """Find the rows that each time reaches, and tell whether more steps would find no more."""
        ways = [
            (mode, start, end)
            for mode, start, end in self._ways
            if mode.slots[end].is_variable and mode.slots[end].name in self._copied
        ]
        for _ in range(steps):
            found, before = defaultdict(list), sum(map(len, self._pairs.values()))
            for mode, start, end in ways:
                times, table = self._known(mode, start)
                found[mode.slots[end].name].append(times << 32 | table[:, end])
            for kind, new in found.items():
                merged = np.sort(np.concatenate([self._pairs[kind], *new]))
                self._pairs[kind] = merged[np.diff(merged, prepend=-1) != 0]
            if sum(map(len, self._pairs.values())) == before:
                return True
        return not ways

    def copied(self, mode: Mode) -> Table:
        columns = mode.positions(Role.INPUT) + mode.positions(Role.OUTPUT)
        columns = [at for at in columns if mode.slots[at].name in self._copied]
        is_on_keys = len(self._pairs[self._key]) == len(self._own) and (
            [*self._kinds[mode].values()] == [self._key]
        )
        if not columns or is_on_keys or mode.predicate in self._private:
            return self._tables[mode]
        times, table = self._known(mode, columns[0])
        for at in columns:
            kind, wanted = mode.slots[at].name, times << 32 | table[:, at]
            places = self._pairs[kind].searchsorted(wanted)
            is_reached = np.append(self._pairs[kind], -1)[places] == wanted
            times, table = times[is_reached], table[is_reached]
            table[:, at] = self._copies(kind)[places[is_reached]]
        return table

    def _leading_to_dates(self) -> set[str]:
        found: set[str] = set()
        while more := {
            mode.slots[start].name
            for mode, start, end in self._ways
            if self._kinds[mode][end] in found or self._kinds[mode][end] in self._dated
        }.difference(found):
            found |= more
        return found

    def _known(self, mode: Mode, start: int) -> tuple[NDArray[np.int64], Table]:
        """The facts on reached rows, once for each time at which all their rows exist."""
        pairs, table = self._pairs[mode.slots[start].name], self._tables[mode]
        table = table[np.argsort(table[:, start], kind="stable")]
        try:
            left, right = join(pairs & _ROW, table[:, start], mode)
        except LimitError:
            raise LimitError(
                f"under --as-of, {mode} has more than {MAX_ROWS:,} facts, since each date sees "
                "other rows; lower --max-vars, or leave out a link with --ignore"
            ) from None
        times, is_known = pairs[left] >> 32, np.ones(len(left), bool)
        for at, kind in self._kinds[mode].items():
            if at != start and kind in self._dated:
                is_known &= self._dates(kind, table[:, at])[right] <= self._times[times]
        return times[is_known], table[right[is_known]]

    def _dates(self, kind: str, rows: Cells) -> Numbers:
        return self._joins.dates_of(self._dated[kind], rows)

    def _copies_of(self, kind: str) -> Cells:
        """At its own date, a key is itself."""
        pairs, facts = self._pairs[kind], self._joins.program.facts
        copies = (pairs & _ROW).astype(np.int32)
        is_new = ~np.isin(pairs, self._own) if kind == self._key else pairs >= 0
        dates = np.where(self._spelt == MISSING, "never", facts.spell(self._spelt.clip(0)))
        both = zip(facts.spell(copies[is_new]), dates[pairs[is_new] >> 32], strict=True)
        copies[is_new] = facts.number(f"as_of({row},{date})" for row, date in both)
        return copies
