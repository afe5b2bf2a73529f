"""Every format yields the same `Transactions` or `Itemsets`."""

import os
import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from mrdm.errors import MrdmError, warn
from mrdm.tables.text import unpacked
from synthesis.itemsets import Itemsets
from synthesis.readers import spmf
from synthesis.readers.layout import Layout, Tabular
from synthesis.transactions import Transactions
lazy from synthesis.readers import patterns, sales

__all__ = [
    "Layout",
    "Patterns",
    "Source",
    "listed",
    "read_patterns",
    "read_quietly",
    "read_transactions",
    "warn_of_empty",
]

type Source = Tabular | Transactions
type Patterns = Tabular | Itemsets

_OTHER_TABLES = (".xlsx", ".xls", ".xlsb", ".ods", ".parquet", ".feather", ".sqlite", ".duckdb")
_SPMF_LINE = re.compile(rb"(\xef\xbb\xbf)?\d[\d \t]*:[-+.\deE \t]+:[-+.\deE \t:]+(\r|$)")


def read_transactions(source: Source, layout: Layout | None = None) -> Transactions:
    """Read a data frame or a .csv or .tsv file as a table of sales, and any other file as SPMF."""
    transactions = read_quietly(source, layout or Layout())
    for note in transactions.notes:
        warn(note)
    return replace(transactions, notes=())


def read_quietly(source: Source, layout: Layout) -> Transactions:
    if isinstance(source, Transactions):
        return source
    if isinstance(source, str | os.PathLike) and not is_table(source):
        return spmf.read_transactions(source, layout.encoding)
    return sales.read(source, layout)


def read_patterns(
    source: Patterns, decimal: str | None = None, encoding: str | None = None
) -> Itemsets:
    """Read a table with the columns `itemset` and `utility`, or lines of `1 2 3 #UTIL: 99`."""
    if isinstance(source, Itemsets):
        return source
    if isinstance(source, str | os.PathLike) and not is_table(source):
        return patterns.read_lines(source, encoding)
    return patterns.read_table(source, decimal, encoding)


def warn_of_empty(sources: Sequence[object], sizes: Sequence[int], noun: str) -> None:
    """A file may be empty because whatever was to write it failed."""
    for source, size in zip(sources, sizes, strict=True):
        if not size and isinstance(source, str | os.PathLike):
            warn(f"{source} has no {noun}, and still counts as a source")


def is_table(path: str | os.PathLike[str]) -> bool:
    """PAMI keeps SPMF's lines in files named .csv. No table starts with such a line."""
    suffix = unpacked(Path(path)).suffix.lower()
    if suffix in _OTHER_TABLES:
        raise MrdmError(
            f"{path}: itemsets are not read from {suffix} files; save the table as CSV or, in "
            "Python, give it as a data frame"
        )
    if suffix not in (".csv", ".tsv"):
        return False
    if not Path(path).is_file():  # a pipe can be read only once
        return True
    with Path(path).open("rb") as file:
        return not _SPMF_LINE.match(file.readline(2**16))


def listed(sources: Any) -> list[Any]:
    """One source or several as a list, in which no file would count twice."""
    several = isinstance(sources, Sequence) and not isinstance(sources, str)
    if several and not sources:
        raise MrdmError("there must be at least one source")
    seen = set()
    for source in sources if several else ():
        if isinstance(source, str | os.PathLike):
            if (path := Path(source).resolve()) in seen:
                raise MrdmError(f"{source} is given twice, and would count twice")
            seen.add(path)
    return list(sources) if several else [sources]
