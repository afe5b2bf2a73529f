"""The proposed predicates that tell some keys apart."""

from collections.abc import Iterator
from functools import lru_cache
from itertools import groupby

import numpy as np

from mrdm.grounding.derived.joins import Joined, Joins, Numbers, Places
from mrdm.grounding.derived.proposals import is_to_many, proposals
from mrdm.grounding.derived.values import values_of
from mrdm.grounding.inference.routes import HUB
from mrdm.grounding.reach import MAX_ROWS
from mrdm.logic.derivations import DatePart, Derivation, Function, Path
from mrdm.logic.program import Program
from mrdm.logic.sheets import MISSING, Cells, count_cells

_MOST_CATEGORIES = 12
_LEAST_SHARE = 0.03
_MANY_ROWS = 1_000_000
_WORK = 100_000_000  # rows read for one path's totals by category
_MOST_BY_CATEGORY = 400
_DIGITS = 9
_KEPT_VALUES = 30_000_000


def names_taken(program: Program) -> set[str]:
    modes = (mode.predicate for mode in program.declared.modes)
    return {one.name for one in (*program.facts.predicates, *program.rules.clauses, *modes)}


class Candidates:
    """`keys` are the constants of keys. Nothing depends on rows that they do not reach."""

    def __init__(self, program: Program, keys: Cells) -> None:
        self.joins = Joins(program)
        self._key = self.joins.schema.key or ""
        self.keys = self.joins.places(self._key, keys)
        self._is_key = np.zeros(len(self.joins.objects(self._key)), bool)
        self._is_key[self.keys] = True
        self.reached: dict[str, Places] = {}
        """For each table that was passed, the end of each way on the first path to it."""
        self.values = lru_cache(_KEPT_VALUES // max(1, len(keys)))(self._values)
        self.found = list(self._useful())
        self.numbers = [one for one in self.found if one.function is not Function.NONE]

    def _values(self, one: Derivation) -> Numbers:
        """For the keys or, of another table, for the rows that they reach."""
        rows = self.keys if one.table == self._key else self.reached[one.table]
        return values_of(one, self.joins)[rows]

    def _useful(self) -> Iterator[Derivation]:
        """Of those with the same values, the first. Plain cells are all kept."""
        seen: set[tuple[str, bool, int]] = set()
        everything = proposals(self.joins.schema, names_taken(self.joins.program))
        for (table, path), proposed in groupby(everything, lambda one: (one.table, one.path)):
            if (joined := self._joined(path) if table == self._key else None) is not None:
                self.reached.setdefault(path[-1].end if path else table, joined.rows)
            elif path or table not in self.reached:
                continue
            for one in self._filled_in(list(proposed), joined):
                values = self.values(one)
                mark = table, one.function is Function.NONE, hash(values.tobytes())
                if (one.is_cell or mark not in seen) and _says_something(one, values):
                    seen.add(mark)
                    yield one

    def _joined(self, path: Path) -> Joined | None:
        """None if it fans out from a hub, from which each key would get much the same rows."""
        before = self._joined(path[:-1]) if path else None
        if path and before is None:
            return None
        if path and path[-1].is_back and self._is_too_many(path):
            self.joins.program.log.warn_once(
                f"nothing is counted or added up along {', '.join(str(one.link) for one in path)}, "
                "which joins too many rows to each key"
            )
            return None
        joined = self.joins.joined(self._key, path)
        return joined.only(self._is_key[joined.owners])

    def _is_too_many(self, path: Path) -> bool:
        rows, targets = self.joins.joined(self._key, path[:-1]).rows, self.joins.targets(path[-1])
        count = np.bincount(targets + 1, minlength=rows.max(initial=0) + 2)[rows + 1].sum()
        return bool(count > min(MAX_ROWS, max(_MANY_ROWS, HUB * (len(targets) + len(rows)))))

    def _filled_in(self, proposed: list[Derivation], joined: Joined | None) -> Iterator[Derivation]:
        """With the commonest categories. Totals by category come last, as far as they are cheap."""
        if joined is None or not is_to_many(proposed[0].path):
            yield from proposed
            return
        end, is_single = proposed[0].end, np.diff(joined.owners).all()
        titles = {one.where[0] for one in proposed if one.where}
        common = {title: self._common(end, title, joined) for title in titles}
        columns = {one.column for one in proposed if one.column is not None}
        decimals = {one: decimals_for(self.joins.numbers(end, one)[joined.rows]) for one in columns}
        totals: list[tuple[bool, int, int, Derivation]] = []
        for one in proposed:
            if one.column is not None and one.function in (Function.SUM, Function.MEAN):
                one = one._replace(decimals=decimals[one.column])
            if one.where is None:
                yield one
                continue
            for rank, constant in enumerate(common[one.where[0]]):
                some = one._replace(where=(one.where[0], constant))
                if one.column is None:
                    yield some
                elif not is_single:
                    totals.append((one.function is not Function.SUM, rank, len(totals), some))
        most = min(_MOST_BY_CATEGORY, _WORK // (len(joined.rows) + len(self._is_key)))
        yield from (some for *_, some in sorted(totals)[:most])

    def _common(self, table: str, title: str, joined: Joined) -> list[str]:
        """The values that most keys have in some row."""
        cells = self.joins.cells(table, title)[joined.rows]
        pairs = np.sort((joined.owners << 32 | cells)[cells != MISSING])
        values, counts = count_cells(pairs[np.diff(pairs, prepend=-1) > 0].astype(np.int32))
        is_common = counts >= max(2, _LEAST_SHARE * len(self.keys))
        spelt = self.joins.program.facts.spell(values[is_common]).tolist()
        ranked = sorted(zip((-counts[is_common]).tolist(), spelt, strict=True))
        return [constant for _, constant in ranked[:_MOST_CATEGORIES]]


def _says_something(one: Derivation, values: Numbers) -> bool:
    """Of days since and days until, the one that is mostly positive."""
    numbers = values[~np.isnan(values)]
    if not len(numbers) or numbers.min() == numbers.max():
        return False
    if one.key_date is None:
        return True
    lead = np.sign(numbers).sum()
    return bool(lead >= 0 if one.part is DatePart.DAYS_SINCE else lead > 0)


def decimals_for(numbers: Numbers) -> int:
    sizes = np.abs(numbers[np.isfinite(numbers) & (numbers != 0)])
    usual = np.median(sizes) if len(sizes) else 1
    return int(np.clip(_DIGITS - 1 - np.floor(np.log10(usual)), 0, 300))
