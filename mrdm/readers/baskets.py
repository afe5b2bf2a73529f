"""One basket a line, as `basket(B)` and `item(B, Item)`. Closed queries are closed itemsets."""

import re
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from mrdm.errors import MrdmError
from mrdm.logic.program import Program
from mrdm.logic.relations import Table
from mrdm.readers.defaults import mode, offer_language
from mrdm.readers.foreign import opening
from mrdm.readers.lines import BLANKS, Lines, as_written, lines_of, tidy_text, unquoted
from mrdm.runtime.wording import counted
from mrdm.tables.numerals import narrow
lazy from mrdm.readers.tables import csvfiles

# SPMF's files hold numbers, between lines that open with one of these marks.
_COMMENT = "[#%@].*"
_UTILITIES = r"(?::[-+.\deE \t]+){2,3}"  # the total, those of the items, and perhaps a timestamp
_SPMF = re.compile(rf"(?:[0-9 \t]*+(?:{_UTILITIES})?(?:\n|\Z)|[ \t]*{_COMMENT}\n?)*+")
_SURELY_SPMF = re.compile(rf"(?:\s*{_COMMENT}\n)*?\s*(?:@ITEM=|\d[\d \t]*{_UTILITIES}(?:\n|$))")
_SPMF_NAME = re.compile(r"^@ITEM=(\d+)=(.*\S)", re.MULTILINE)
_TRANSACTION = re.compile(r"tid|transaction|(transaction|order|invoice|basket)(id|no|number)")
_QUOTED = r'"(?:[^"]|"")*"'
_YES, _NO = r'(?i)"?(1|1\.0|true|yes)"?', r'(?i)"?(0|0\.0|false|no|)"?'
_ONE_COLUMN = re.compile(r'(?:(?:"(?:[^"\n]|"")*+"|[^",;\t\n]*+)(?:\n|\Z))*+')


def read(files: Sequence[Path], program: Program) -> None:
    key = program.options.key
    if key and key.encode().lower() in opening(files[0], 2**10).lower():
        csvfiles.read(files, program)  # rows of transaction and item, for `take_baskets`
        return
    parts = [_read_file(path, program) for path in files if program.log.add_file(path)]
    sizes, items = (np.concatenate(own) for own in zip(*parts, strict=True))
    baskets = program.facts.number(map(str, range(1, len(sizes) + 1)))
    add_baskets(baskets, np.column_stack([baskets.repeat(sizes), items]), program)


def add_baskets(baskets: Table, contents: Table, program: Program) -> None:
    """A row of `contents` is a basket and an item."""
    program.facts.add_table("basket", baskets[:, None])
    program.facts.add_table("item", contents)
    items = program.facts.spell(np.flatnonzero(np.bincount(contents[:, 1])).astype(np.int32))
    program.log.note(f"Found {counted(len(baskets), 'basket')} of {counted(len(items), 'item')}")
    firsts: dict[str, str] = {}
    for item in items:
        if (first := firsts.setdefault(narrow(item).strip("'.").casefold(), item)) != item and len(
            item
        ) > 2:
            program.log.warn_once(f"{first} and {item} look alike, but are two items", "alike")
    offer_language(program, mode("basket", "+basket"), [mode("item", "+basket", "#item")])


def _read_file(path: Path, program: Program) -> tuple[Table, Table]:
    """The size of each basket, and the items of one after the other."""
    text = tidy_text(path, program)
    separator, names = "", {}
    if stated := re.match(r'"?sep=([,;|\t])"?\n', text):  # Excel's
        separator, text = stated[1], text[stated.end() - 1 :]
    elif '"' in text and _ONE_COLUMN.fullmatch(text) and re.search("[,;\t]", text):
        program.log.note(f"{path}: the quotes are taken to hold whole baskets")
        text = "\n".join(map(unquoted, text.split("\n")))
    if _SURELY_SPMF.match(text) or (path.suffix.lower() != ".csv" and _is_spmf(text)):
        names = dict(_SPMF_NAME.findall(text)) if "@ITEM" in text else {}
        lines = _spmf_lines(text, path, program)
    else:
        separator = separator or _separator(text, path, program)
        lines = lines_of(text, str(path), separator, quotes=True)
        if ticked := _ticked(lines, program):
            return ticked
        lines = _below_header(lines, program)
        if len(odd := lines.numbers[lines.opens_with("[#%]( .*)?")]):
            program.log.warn_once(f"{path}:{odd[0]}: this is read as a basket, not as a comment")
    fields = lines.fields()
    _refuse(lines, rf'(?!{_QUOTED}$)".*', "a quote must close at the end of its item")
    _refuse(lines, "-2", "-2 ends a sequence of itemsets, and mrdm reads only baskets")
    texts = [names.get(one) or unquoted(one) for one in lines.texts]
    sizes = lines.sizes
    if "" in texts:  # a spreadsheet fills each row up with empty cells
        is_item = np.array(list(map(bool, texts)))[fields]
        fields, sizes = fields[is_item], np.add.reduceat(is_item, sizes.cumsum() - sizes, dtype=int)
        sizes = sizes[sizes > 0]
    if not len(fields):
        raise MrdmError(f"{path} has no baskets")
    if "0" in texts and np.count_nonzero(fields == texts.index("0")) > len(sizes):
        program.log.warn_once(
            f"{path} repeats the item 0 in its baskets; a table with a column for each item needs "
            "their names above, and only 0 and 1 below"
        )
    constants = lines._replace(texts=texts).constants(fields, program.facts)
    return sizes.astype(np.int32), constants


def _is_spmf(text: str) -> bool:
    has_only_numbers = not text.encode().translate(None, b"0123456789 \t\n")  # the quicker test
    return has_only_numbers or bool(_SPMF.fullmatch(text))


def _spmf_lines(text: str, path: Path, program: Program) -> Lines:
    if ":" in text and re.search(rf"(?m)^[\d \t]+{_UTILITIES}$", text):
        program.log.note(f"Only the items in {path} are used; `mrdm utility` mines utilities")
        text = re.sub(r":.*", "", text)
    lines = lines_of(text, str(path), BLANKS)
    if comments := int(lines.opens_with("[#%].*").sum()):
        program.log.note(f"{path}: skipped {counted(comments, 'comment')}, with # or %")
    lines = lines.only(~lines.opens_with(_COMMENT))
    _refuse(lines, ".*[,;:].*", "the file opens as SPMF's, whose items are divided by blanks")
    return lines


def _separator(text: str, path: Path, program: Program) -> str:
    """The commonest one outside quotes. In a CSV file, blanks belong to the names."""
    bare = re.sub(_QUOTED, "", text) if '"' in text else text
    default = {".csv": ",", ".tsv": "\t"}.get(path.suffix.lower(), BLANKS)
    marks = sorted(filter(bare.__contains__, ",;\t"), key=bare.count, reverse=True)
    if not marks or (default == "\t" and default in marks):
        return default
    if len(marks) > 1:
        program.log.warn_once(
            f"{path}: items are divided at {marks[0]!r}, and not at {marks[1]!r}; a first line "
            "such as sep=; says which is meant"
        )
    return marks[0]


def _ticked(lines: Lines, program: Program) -> tuple[Table, Table] | None:
    """The baskets of a one-hot table, which has a column for each item, if this is one."""
    width = int(lines.sizes[:1].sum())
    if len(lines.sizes) < 2 or width < 2 or lines.sizes.max() > width:
        return None
    header, last = lines.cells[:width], lines.cells[lines.firsts[-1] :]
    titles = [unquoted(lines.texts[at]) for at in header]
    is_full = width > 2 and (lines.sizes == width).all()
    if (
        2 * (lines.matches(last, _YES) | lines.matches(last, _NO)).sum() < len(last)
        or lines.matches(header, _YES).any()
        or (all(map(str.isdigit, titles)) and not is_full)
    ):
        return None
    is_cell, cells = np.arange(width) < lines.sizes[1:, None], lines.cells[width:]
    is_yes, is_other, is_filled = np.zeros((3, *is_cell.shape), bool)
    is_yes[is_cell], is_other[is_cell] = lines.matches(cells, _YES), ~lines.matches(cells, _NO)
    is_filled[is_cell] = lines.matches(cells, ".+")
    is_item = ~(is_other & ~is_yes).any(axis=0) & list(map(bool, titles))
    if 2 * (is_item & is_filled.any(axis=0)).sum() <= is_filled.any(axis=0).sum():
        return None
    program.log.note(f"{lines.file}: each column is an item, which a basket has or lacks")
    if unused := [title for title, used in zip(titles, is_item, strict=True) if title and not used]:
        program.log.warn_once(
            f"{lines.file}: skipped the columns that hold more than 0 and 1: {', '.join(unused)}"
        )
    has = (is_yes & is_item)[is_filled.any(axis=1)]
    items = program.facts.number(map(as_written, titles))
    return has.sum(axis=1, dtype=np.int32), items[has.nonzero()[1]]


def _below_header(lines: Lines, program: Program) -> Lines:
    """A table of baskets may open with `Item 1,Item 2,...`, after columns that hold no items."""
    is_first = np.arange(len(lines.sizes)) == 0
    first = lines.only(is_first).fields()
    titles = [re.sub(r'[ _."]', "", lines.texts[at]).lower() for at in first]
    if any(map(_TRANSACTION.fullmatch, titles)) and "item1" not in titles:
        raise MrdmError(f"{lines.file} has a header; name its column of transactions with --key")
    others = titles.index("item1") if "item1" in titles else 0
    numbered = [f"item{at}" for at in range(1, len(titles) - others + 1)]
    if not titles or titles[others:] != numbered or first[others] in lines.cells[len(first) :]:
        return lines
    program.log.note(
        f"{lines.file}: skipped the header" + " and the columns before item 1" * (others > 0)
    )
    lines = lines.only(~is_first & (lines.sizes > others))
    return lines._replace(firsts=lines.firsts + others, sizes=lines.sizes - others)


def _refuse(lines: Lines, pattern: str, problem: str) -> None:
    """The first line with such a field."""
    if any(map(re.compile(pattern).fullmatch, lines.texts)) and len(lines.sizes):
        starts = lines.sizes.cumsum() - lines.sizes
        is_wrong = lines.matches(lines.fields(), pattern)
        lines.refuse(np.logical_or.reduceat(is_wrong, starts), problem)
