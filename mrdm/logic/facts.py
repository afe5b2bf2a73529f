"""Ground facts, stored as tables of constant numbers."""

from collections.abc import Container, Iterable, Iterator, Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mrdm.logic.constants import is_atom, numeric_value, to_python
from mrdm.logic.literals import Predicate
from mrdm.logic.relations import Table
from mrdm.runtime.lexicon import Lexicon


class Spellings(Sequence[str]):
    """The constants that a lexicon has now. They become strings only as they are asked for."""

    def __init__(self, lexicon: Lexicon) -> None:
        self._lexicon, self._text, self._numbers = lexicon, lexicon.text, range(lexicon.size)

    def checksums(self) -> NDArray[np.uint32]:
        sums: NDArray[np.uint32] = self._lexicon.checksums(len(self))
        return sums

    def __len__(self) -> int:
        return len(self._numbers)

    def __getitem__(self, index: Any) -> Any:
        found = self._numbers[index]
        return self._text(found) if isinstance(found, int) else list(map(self._text, found))

    def __iter__(self) -> Iterator[str]:
        return map(self._text, self._numbers)

    def __reduce__(self) -> tuple[Any, ...]:
        return list, (list(self),)


class Facts:
    """A growing set of facts. Constants are given in their canonical Prolog spelling."""

    def __init__(self) -> None:
        self._lexicon = Lexicon()
        self._blocks: dict[Predicate, list[Table]] = {}
        self._values = np.empty(0)
        self._is_valued = np.empty(0, bool)

    def __getstate__(self) -> tuple[list[str], dict[Predicate, list[Table]]]:
        return list(self.constants()), self._blocks

    def __setstate__(self, state: tuple[list[str], dict[Predicate, list[Table]]]) -> None:
        Facts.__init__(self)
        self.number(state[0])
        self._blocks = state[1]

    def __len__(self) -> int:
        return sum(map(self.count, self._blocks))

    def count(self, predicate: Predicate) -> int:
        return sum(map(len, self._blocks.get(predicate, ())))

    @property
    def predicates(self) -> list[Predicate]:
        return list(self._blocks)

    def constants(self) -> Sequence[str]:
        """The spelling of each constant, by number."""
        return Spellings(self._lexicon)

    def number(self, constants: Iterable[str]) -> NDArray[np.int32]:
        """The numbers of these constants; new ones get new numbers."""
        numbers: NDArray[np.int32] = self._lexicon.numbers(constants)
        return numbers

    def number_all(self, texts: Lexicon, spelt: Mapping[int, str]) -> NDArray[np.int32]:
        """The number of each of the texts, which is its own spelling unless it is in `spelt`."""
        numbers: NDArray[np.int32] = self._lexicon.take(texts, spelt)
        return numbers

    def spell(self, numbers: NDArray[np.int32]) -> NDArray[np.object_]:
        """An array of the same shape, with the spelling of each number."""
        texts = self._lexicon.texts(np.ravel(numbers).tolist())
        return np.fromiter(texts, object, len(texts)).reshape(np.shape(numbers))

    def values(self, numbers: NDArray[np.int32]) -> NDArray[np.float64]:
        """The value of each constant as a float, and NaN for one that is not a number."""
        if new := self._lexicon.size - len(self._values):
            self._values = np.pad(self._values, (0, new))
            self._is_valued = np.pad(self._is_valued, (0, new))
        missing = np.unique(numbers[~self._is_valued[numbers]], return_counts=True)[0]
        if len(missing):
            self._values[missing] = self._lexicon.decimals(missing)
            others = missing[np.isnan(self._values[missing])]
            self._values[others] = list(map(_as_float, self.spell(others)))
            self._is_valued[missing] = True
        return self._values[numbers]

    def names(self, numbers: NDArray[np.int32]) -> NDArray[np.str_]:
        """The name of each atom, in an array that sorts as Prolog does. Empty for the others."""
        names = [to_python(one) if is_atom(one) else "" for one in self.spell(numbers).tolist()]
        return np.array(names, np.dtypes.StringDType())

    def add_table(self, name: str, table: Table) -> None:
        self._blocks.setdefault(Predicate(name, table.shape[1]), []).append(table)

    def add_columns(self, name: str, columns: Sequence[Iterable[str]]) -> None:
        self.add_table(name, np.column_stack([self.number(column) for column in columns]))

    def without(self, predicates: Container[Predicate]) -> Facts:
        """The other facts. The two share their constants, new ones too."""
        other = Facts()
        other._lexicon = self._lexicon
        other._blocks = {one: [*own] for one, own in self._blocks.items() if one not in predicates}
        return other

    def table(self, predicate: Predicate) -> Table:
        """All the rows of a predicate, in the order added, repeats included."""
        blocks = self._blocks.get(predicate)
        if blocks is None:
            return np.empty((0, predicate.arity), np.int32)
        if len(blocks) > 1:
            blocks[:] = [np.concatenate(blocks)]
        return blocks[0]


def _as_float(constant: str) -> float:
    try:
        value = numeric_value(constant)
        return np.nan if value is None else float(value)
    except OverflowError:
        return -np.inf if constant[0] == "-" else np.inf


def row_codes(table: Table) -> NDArray[np.int64]:
    """One number for each row, which is the same just for equal rows."""
    codes = np.zeros(len(table), np.int64)
    for column in table.T:
        if codes.max(initial=0) >> 31:
            codes = np.unique(codes, return_inverse=True)[1]
        codes = codes * (int(column.max(initial=0)) + 1) + column
    return codes


def first_rows(table: Table) -> NDArray[np.intp]:
    """The position of each different row's first occurrence, in order."""
    return np.sort(np.unique(row_codes(table), return_index=True)[1])


def unique_rows(table: Table) -> Table:
    codes = np.sort(row_codes(table))  # much quicker than finding where they first stand
    return table[first_rows(table)] if (codes[1:] == codes[:-1]).any() else table


def fact_lines(name: str, cells: NDArray[Any]) -> str:
    """One Prolog fact for each row of spellings or numbers.

    >>> print(fact_lines("p", np.array([["a", "1"], ["b", "2"]])), end="")
    p(a,1).
    p(b,2).
    """
    arguments = f"({','.join(['%s'] * cells.shape[1])})" if cells.shape[1] else " "
    line = f"{name.replace('%', '%%')}{arguments}.\n"
    return (line * len(cells)) % tuple(cells.ravel().tolist())
