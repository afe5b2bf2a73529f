"""A table with a row for each transaction and item, as baskets."""

import re
from dataclasses import replace

import numpy as np

from mrdm.errors import MrdmError
from mrdm.logic.facts import unique_rows
from mrdm.logic.program import Program
from mrdm.logic.relations import Table
from mrdm.logic.sheets import MISSING, Column
from mrdm.tables.cells import Texts
from mrdm.tables.names import find, folded, lookup
lazy from mrdm.readers.baskets import add_baskets
lazy from mrdm.readers.defaults import offer_classes
lazy from mrdm.readers.lines import as_written

_ITEM = re.compile(r"(item|product|article|stock|sku)s?(id|no|name|code|description)?|description")


def take_baskets(program: Program) -> None:
    """If there is one table, and `--key` names not that but its column of transactions."""
    options = program.options
    is_asked = options.read_as == "baskets"
    if is_asked and len(program.sheets) > 1:
        raise MrdmError(
            "rows of transaction and item are read from one table; join the files, or use --sites"
        )
    if options.key is None or len(program.sheets) != 1:
        return
    (sheet,) = program.sheets
    others = [
        sheet.name,
        *(one.name for one in [*program.facts.predicates, *program.rules.clauses]),
    ]
    if not is_asked and (lookup(options.key, others) or not lookup(options.key, sheet.columns)):
        return

    def title(name: str, option: str) -> str:
        return find(name, sheet.columns, f"{option}: {sheet.source} has no column")

    key = title(options.key, "--key")
    if not is_asked and len(sheet.columns[key].values) == len(sheet):
        return  # it is the id of the table, whose name the user will be asked for
    label = options.class_column and title(options.class_column, "--class")
    ignored = [title(one.removeprefix(f"{sheet.name}."), "--ignore") for one in options.ignore]
    rest = [one for one in sheet.columns if one not in (key, label, *ignored)]
    items = [one for one in rest if _ITEM.fullmatch(folded(one))] or rest
    if len(items) != 1:
        raise MrdmError(
            f"--key {key} names a column, so the rows are read as baskets, but which column holds "
            f"the items? Leave just one with --ignore, of {', '.join(items) or 'none'}. "
            f"Or count the rows, with --key {sheet.name}"
        )
    program.sheets.clear()
    program.options = replace(options, key=None, class_column=None, ignore=())
    baskets = _constants(sheet.columns[key], program)

    def pairs(other: str) -> Table:
        rows = np.column_stack([baskets, _constants(sheet.columns[other], program)])
        return rows[np.flatnonzero((rows != MISSING).all(axis=1))]

    contents = pairs(items[0])
    if not len(contents):
        raise MrdmError(f"{sheet.source} has no row with both {key} and {items[0]}")
    if skipped := len(sheet) - len(contents):
        program.log.warn_once(f"skipped the rows that lack {key} or {items[0]} ({skipped:,})")
    unused = ", ".join(one for one in rest if one not in items)
    program.log.note(
        f"Each {key} is a basket of {items[0]}" + (f"; not used: {unused}" if unused else "")
    )
    keys = unique_rows(baskets[baskets != MISSING, None])[:, 0]
    add_baskets(keys, contents, program)
    if label:
        classes = unique_rows(pairs(label))
        if unclassed := len(keys) - len(np.unique(classes[:, 0])):
            program.key.has_unclassed = True
            program.log.warn_once(f"baskets without {label} are not mined ({unclassed:,})")
        offer_classes(program, classes[:, 0], classes[:, 1])


def _constants(column: Column, program: Program) -> Table:
    texts = Texts.of(column.values).texts
    numbers = np.full(len(texts), MISSING, np.int32)
    numbers[list(map(bool, texts))] = program.facts.number(map(as_written, filter(None, texts)))
    return numbers[column.codes]
