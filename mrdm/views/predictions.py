"""What a theory makes of each key, beside what is known."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from statistics import fmean

lazy import pandas as pd

from mrdm.logic.constants import to_python
from mrdm.logic.literals import Predicate
from mrdm.logic.modes import Mode
from mrdm.runtime.files import PathLike, check_not_input, replacing
from mrdm.runtime.wording import counted
from mrdm.views.feature_files import csv_cell, key_titles
from mrdm.views.listing import csv_text


@dataclass(frozen=True, repr=False)
class Predictions:
    """An entry for each key in each list, with constants as Prolog spells them.

    `predicted` is None where no clause of a list fires, and `classes` where the class is not known.
    `clauses` has the number of the clause that fired, counted from 1 among those of `predicate`.
    """

    key: Mode
    predicate: Predicate
    keys: list[tuple[str, ...]]
    predicted: list[str | None]
    classes: list[str | None]
    clauses: list[int | None]
    inputs: tuple[Path, ...] = field(default=(), compare=False)

    def __len__(self) -> int:
        return len(self.keys)

    def __repr__(self) -> str:
        accuracy = "" if self.accuracy is None else f", {self.accuracy:.1%} right"
        return f"<Predictions: {counted(len(self), 'key')}{accuracy}>"

    @cached_property
    def confusion(self) -> dict[str, Counter[str | None]]:
        """For each known class, how often each class was predicted."""
        table: dict[str, Counter[str | None]] = {}
        for (known, predicted), count in Counter(
            zip(self.classes, self.predicted, strict=True)
        ).items():
            if known is not None:
                table.setdefault(known, Counter())[predicted] = count
        return dict(sorted(table.items()))

    @property
    def accuracy(self) -> float | None:
        """Among the keys whose class is known."""
        known = sum(row.total() for row in self.confusion.values())
        return sum(row[name] for name, row in self.confusion.items()) / known if known else None

    @property
    def balanced_accuracy(self) -> float | None:
        """The mean of the accuracies within the classes."""
        recalls = [row[name] / row.total() for name, row in self.confusion.items()]
        return fmean(recalls) if recalls else None

    def to_frame(self) -> pd.DataFrame:
        """The columns of the file, with atoms as str and numbers as numbers."""
        rows = [[None if one is None else to_python(one) for one in row] for row in self._rows()]
        return pd.DataFrame(rows, columns=self._titles()).astype({"clause": "Int64"})

    def save(self, path: PathLike) -> None:
        """As CSV."""
        check_not_input(path, self.inputs)
        with replacing(path) as draft, draft.open("w", encoding="utf-8", newline="") as file:
            file.writelines(self.csv_lines())

    def csv_lines(self) -> Iterator[str]:
        yield ",".join(one if one.isalnum() else csv_text(one) for one in self._titles()) + "\n"
        for row in self._rows():
            yield ",".join(csv_cell(cell) if cell else "" for cell in row) + "\n"

    def _titles(self) -> list[str]:
        own = ["predicted", *["class"] * bool(self.confusion), "clause"]
        return [*key_titles(self.key, own), *own]

    def _rows(self) -> Iterator[list[str | None]]:
        columns = self.keys, self.predicted, self.classes, self.clauses
        has_classes = bool(self.confusion)
        for key, predicted, known, clause in zip(*columns, strict=True):
            yield [*key, predicted, *[known] * has_classes, str(clause) if clause else None]
