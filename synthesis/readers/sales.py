"""A table with one row for each sold item."""

import os
from collections.abc import Sequence
from typing import Any

import numpy as np

from mrdm.errors import MrdmError
from mrdm.runtime.wording import counted
from mrdm.tables.csvfile import Column, total_label
from synthesis.amounts import Int32s, Int64s, check_sums
from synthesis.items import Item, item_from_text, positions, word
from synthesis.readers.layout import Layout, Tabular
from synthesis.readers.table import Choices, Table, open_file, read_table
from synthesis.transactions import Transactions, normalized


def read(source: Tabular, layout: Layout) -> Transactions:
    table = read_table(source, _choices(layout), layout.encoding)
    rows = len(table.columns[0].codes)
    if layout.skip_blank_items:
        table = table.filled(table.columns[1])
    transaction, item, *figures = table.columns
    blank = rows - len(item.codes)
    notes = [f"{table.name}: skipped {counted(blank, 'row')} without an item"] if blank else []
    if label := total_label(transaction):
        complaint = f"the last row, {label!r}, looks like a sum of the rest; remove it"
        raise table.error(complaint, len(transaction.codes) - 1)
    ids = zip(table.texts(transaction), transaction.values, strict=True)
    _, owners = _renumbered(transaction, [v if isinstance(v, float) else text for text, v in ids])
    labels, items = _items(table, item, "; --skip-blank-items leaves such rows out")
    factors = [table.numbers(column, layout.decimal) for column in figures]
    if layout.profits is not None:
        factors.append(_unit_profits(layout.profits, layout, table, labels, items))
    utilities, scale = factors[0] if len(factors) == 1 else _product(table, *factors)
    if figures[-1].name == "profit" and len(figures) == 2 and not layout.profit:
        _check_is_unit_profit(table, items, *factors)
    order = np.argsort(owners, kind="stable")
    starts = np.concatenate([[0], np.bincount(owners).cumsum()])
    return normalized(
        Transactions(starts, items[order], utilities[order], labels, scale, notes=notes), table.name
    )


def describe(path: str | os.PathLike[str], layout: Layout) -> str | None:
    """Which columns of a file are multiplied, if any."""
    file, found = open_file(path, _choices(layout), layout.encoding)
    names = [file.header[at] for _, at in found[2:]]
    if layout.profits is not None:
        names.append(f"the unit profit in {layout.profits}")
    return f"Utility is {names[0]} × {names[1]}" if len(names) == 2 else None


def _check_is_unit_profit(
    table: Table, items: Int32s, quantities: tuple[Int64s, int], profits: tuple[Int64s, int]
) -> None:
    """It is if it makes no difference, or if it stays with the item while the quantity varies."""
    firsts = np.unique(items, return_index=True)[1][items]
    is_steady = (profits[0] == profits[0][firsts]).all()
    varies = (quantities[0] != quantities[0][firsts]).any()
    if not (is_steady and varies) and (quantities[0] != 10 ** quantities[1]).any():
        raise MrdmError(
            f"{table.name}: the profit may be for one unit or for the whole line. For a unit, say "
            "--profit profit, and it is multiplied by the quantity; for the line, --utility profit"
        )


def _choices(layout: Layout) -> Choices:
    keys = [layout.transaction, layout.item]
    quantity = layout.quantity or "quantity"
    by_quantity = layout.quantity or layout.profit or layout.profits is not None
    if layout.utility and by_quantity:
        raise MrdmError("name either a utility column, or a quantity and a unit profit")
    if layout.profits is not None:
        return [[*keys, quantity]]
    direct = [] if by_quantity else [[*keys, layout.utility or "utility"]]
    products = [] if layout.utility else [[*keys, quantity, name] for name in _profit_names(layout)]
    return direct + products


def _profit_names(layout: Layout) -> list[str]:
    return [layout.profit] if layout.profit else ["unit profit", "profit"]


def _items(table: Table, column: Column, advice: str = "") -> tuple[Sequence[Item], Int32s]:
    return _renumbered(column, [item_from_text(text) for text in table.texts(column, advice)])


def _renumbered(column: Column, values: Sequence[Any]) -> tuple[Sequence[Any], Int32s]:
    """Values that differed only in their spelling become one."""
    distinct = list(dict.fromkeys(values))
    if len(distinct) == len(values):
        return distinct, column.codes
    return distinct, positions([values], distinct)[0][column.codes]


def _unit_profits(
    source: Tabular, layout: Layout, sales: Table, labels: Sequence[Item], items: Int32s
) -> tuple[Int64s, int]:
    """The unit profit for each row of `sales`, from the second table."""
    table = read_table(
        source, [[layout.item, name] for name in _profit_names(layout)], layout.encoding
    )
    priced, codes = _items(table, table.columns[0])
    units, scale = table.numbers(table.columns[1], layout.decimal)
    profits = units[np.unique(codes, return_index=True)[1]]
    for row in np.flatnonzero(profits[codes] != units)[:1].tolist():
        raise table.error(f"item {word(priced[codes[row]])} has another profit above", row)
    places = positions([labels], priced)[0][items]
    for row in np.flatnonzero(places < 0)[:1].tolist():
        raise sales.error(f"item {word(labels[items[row]])} has no profit in {table.name}", row)
    return profits[places], scale


def _product(
    table: Table, quantities: tuple[Int64s, int], profits: tuple[Int64s, int]
) -> tuple[Int64s, int]:
    scale = quantities[1] + profits[1]
    largest = np.abs(quantities[0].astype(float) * profits[0]).max(initial=0)
    check_sums(int(largest), scale, table.name)
    units = quantities[0] * profits[0]
    while scale and not (units % 10).any():  # the least scale, as every reader gives
        units, scale = units // 10, scale - 1
    return units, scale
