"""What the utility commands print and save."""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import IO, Any

import click

import synthesis
from mrdm.cli.tables import print_table
from mrdm.errors import MrdmError
from mrdm.runtime.files import replacing


class Display:
    """Prints the best rows of results, with items by name."""

    def __init__(self, rows: int, names_file: str | None, encoding: str | None) -> None:
        self.rows = rows
        self.names = synthesis.read_names(names_file, encoding) if names_file else {}

    def itemsets(self, itemsets: synthesis.Itemsets) -> None:
        style = ",f" if itemsets.scale else ",d"
        utilities = [format(utility, style) for _, utility in itemsets[: self.rows]]
        self.table(itemsets, {"utility": utilities, "count": self.figures(itemsets.counts, ",d")})

    def table(self, itemsets: synthesis.Itemsets, columns: Mapping[str, Sequence[str]]) -> None:
        """Print `columns`, which hold the cells of the best rows, and then their itemsets."""
        shown = itemsets[: self.rows].with_names(self.names)
        if not len(shown):
            return
        labels = [", ".join(map(printable, items)) for items in shown.spelled(shown.shown_labels())]
        print_table({**columns, "itemset": labels})
        if len(shown) < len(itemsets):
            click.echo(f"... and {len(itemsets) - len(shown):,} more; --show N prints N", err=True)

    def figures(self, numbers: Any, style: str) -> list[str]:
        return [format(number, style) for number in numbers[: self.rows].tolist()]


def print_weights(result: synthesis.Synthesis, sources: Sequence[str]) -> None:
    weights = [f"{float(weight):.4f}" for weight in result.weights]
    print_table({"weight": weights, "source": [printable(source) for source in sources]})


def printable(item: object) -> str:
    """Quoted if it has a comma, which separates items, or anything that a terminal would obey."""
    text = str(item)
    return text if text.isprintable() and "," not in text else repr(text)


def is_csv(path: str) -> bool:
    """Whether to write a table. A suffix that promises another format is refused."""
    suffix = Path(path).suffix.lower()
    if suffix not in (".csv", ".txt", ""):
        raise MrdmError(f"cannot write {path}: name it .csv for a table, or .txt for SPMF's lines")
    return suffix == ".csv"


def save(path: str, write: Callable[[IO[bytes]], object]) -> None:
    with replacing(path) as draft, draft.open("wb") as stream:
        write(stream)
    click.echo(f"wrote {path}", err=True)
