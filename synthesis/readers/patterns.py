"""The patterns that one source reports, in any order of items."""

import os
from collections.abc import Callable
from dataclasses import replace

import numpy as np

from mrdm.errors import MrdmError
from synthesis.amounts import as_text
from synthesis.items import Item, item_from_text, item_from_word, positions, unite, word
from synthesis.itemsets import BLOCK, Itemsets, identify, starts_of
from synthesis.kernels.scanner import ScanError, Scanner
from synthesis.readers import table as tables
from synthesis.readers.layout import Tabular
from synthesis.readers.spmf import Document

type Complain = Callable[[str, int], MrdmError]  # of the pattern with this index


def read_lines(path: str | os.PathLike[str], encoding: str | None) -> Itemsets:
    document = Document(path, encoding)
    scanner = document.scan(patterns=True)
    offsets = scanner.arrays()[3]

    def error(complaint: str, index: int) -> MrdmError:
        return document.error(complaint, int(offsets[index]))

    return _once_each(_itemsets(scanner, error), error).with_names(document.names(scanner))


def read_table(source: Tabular, decimal: str | None, encoding: str | None) -> Itemsets:
    table = tables.read_table(source, [["itemset", "utility"]], encoding)
    column = table.columns[0]
    units, scale = table.numbers(table.columns[1], decimal)

    def error(complaint: str, code: int) -> MrdmError:
        return table.value_error(complaint, column, code)

    # Each cell is scanned as the start of a pattern line, so that both formats spell items alike.
    cells = [_spelled(value) for value in column.values]
    for code, cell in enumerate(cells):
        if not cell or cell[0] in "#%@" or "\n" in cell or "\r" in cell:
            raise error("expected items with spaces between them", code)
    last = column.codes[-1] if len(units) > 2 else None
    if last is not None and "total" in cells[last].casefold() and units[:-1].sum() == units[-1]:
        raise table.error("this is the total of the rows above, not a pattern", len(units) - 1)
    text = "".join(f"{cell} #UTIL: 0\n" for cell in cells).encode()
    scanner = Scanner(text, True)
    try:
        scanner.scan(len(text))
    except ScanError as fault:
        complaint = "expected items with spaces between them, and unusual ones in double quotes"
        raise error(complaint, text.count(b"\n", 0, fault.args[1])) from None
    itemsets = replace(_itemsets(scanner, error)[column.codes], units=units, scale=scale)
    return _once_each(itemsets, table.error)


def _spelled(cell: object) -> str:
    if cell is None:
        return ""
    if isinstance(cell, tuple | frozenset):
        return " ".join(word(item_from_text(as_text(item))) for item in cell)
    return as_text(cell)


def _itemsets(scanner: Scanner, error: Complain) -> Itemsets:
    bounds, items, units, _ = scanner.arrays()
    words: list[Item] = []
    for code, text in enumerate(scanner.vocabulary()):
        try:
            words.append(item_from_word(text.decode()))
        except ValueError:
            index = int(np.searchsorted(bounds, np.argmax(items == code), "right")) - 1
            raise error(
                f"{text.decode()[:40]!r} is not an item; spaces separate items", index
            ) from None
    labels = unite([words])
    (codes,) = positions([words], labels)
    sizes = np.diff(bounds).astype(np.int32)
    for first in range(0, len(sizes), BLOCK):
        block = sizes[first : first + BLOCK]
        cells = items[bounds[first] : bounds[first + len(block)]]
        keys = np.repeat(np.arange(first, first + len(block)) << 32, block) | codes[cells]
        keys.sort()
        for key in keys[1:][keys[1:] == keys[:-1]][:1]:
            raise error("this pattern has an item twice", key >> 32)
        cells[:] = keys & 0xFFFFFFFF
    return Itemsets(starts_of(sizes), sizes, items, units, labels, scanner.scale)


def _once_each(itemsets: Itemsets, error: Complain) -> Itemsets:
    """A source has one vote, however often it lists a pattern."""
    numbers, firsts = identify(itemsets)
    for index in np.flatnonzero(itemsets.units != itemsets.units[firsts[numbers]])[:1].tolist():
        raise error("this pattern is listed above with another utility", index)
    return itemsets[np.sort(firsts)]
