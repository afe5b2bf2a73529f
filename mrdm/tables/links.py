"""Which column identifies the rows of a table, and which columns refer to other tables."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from mrdm.errors import MrdmError
from mrdm.logic.constants import atom, to_python
from mrdm.logic.facts import first_rows, row_codes
from mrdm.logic.literals import Predicate
from mrdm.logic.program import Program
from mrdm.logic.sheets import MISSING, Link, Sheet
from mrdm.tables.names import find, folded, lookup, snake_case

STATED = Predicate("table_link", 4)
"""The facts by which a mode file says what `--link` says."""

_ID_NAME = re.compile(r"(.*_)?(id|key|code|no|nr|number)|id_.*|.{3,}(?<![aeiou])id")


def id_column(sheet: Sheet) -> str | None:
    """The primary key, or else a column without gaps or repeats that is named like an id."""
    if sheet.primary_key:
        candidates = list(sheet.primary_key) if len(sheet.primary_key) == 1 else []
    else:
        candidates = [title for title in sheet.columns if _is_own_id(title, sheet)]
        candidates += [title for title in list(sheet.columns)[:1] if _is_like_id(title)]
    return next((title for title in candidates if identifies(sheet, title)), None)


def identifies(sheet: Sheet, title: str) -> bool:
    return MISSING not in sheet.columns[title] and _is_unique(sheet, [title])


def find_links(sheets: Mapping[str, Sheet], program: Program) -> list[Link]:
    """What the user says, then what the tables declare or, if they declare none, their names."""
    given = [_parse(text, sheets) for text in program.options.links]
    for row in program.facts.spell(program.facts.table(STATED)).tolist():
        table, column, target, target_column = (str(to_python(cell)) for cell in row)
        given.append(Link(table, (column,), target, (target_column,)))
    links = [_resolved(link, sheets) for link in given]
    program.declared.preamble += [
        f"{STATED.name}({', '.join(map(atom, (table, *columns, target, *target_columns)))})."
        for table, columns, target, target_columns in dict.fromkeys(links)
    ]
    declared = [link for sheet in sheets.values() for link in sheet.links]
    for link in declared:
        try:
            links.append(_resolved(link, sheets))
        except MrdmError as error:
            program.log.warn_once(f"skipped the foreign key {link}: {error}")
    if not declared:
        links += _by_name(sheets, program)
    first: dict[tuple[str, tuple[str, ...]], Link] = {}
    for link in links:
        first.setdefault((link.table, link.columns), link)
    return list(first.values())


def target_rows(link: Link, sheets: Mapping[str, Sheet]) -> NDArray[np.intp]:
    """For each row of the link's table, the row that it refers to, or MISSING."""
    here = _cells(sheets[link.table], link.columns)
    there = _cells(sheets[link.target], link.target_columns)
    both = np.concatenate([there, here]) - MISSING
    codes = both[:, 0] if both.shape[1] == 1 else np.unique(row_codes(both), return_inverse=True)[1]
    rows = np.full(codes.max(initial=0) + 1, MISSING)
    rows[codes[: len(there)]] = np.arange(len(there))
    return np.where((here == MISSING).any(axis=1), MISSING, rows[codes[len(there) :]])


def _parse(text: str, sheets: Mapping[str, Sheet]) -> Link:
    ends = {
        f"{name}.{title}": (name, (title,)) for name in sheets for title in sheets[name].columns
    }
    for sign in re.finditer("=", text):
        sides = text[: sign.start()].strip(), text[sign.end() :].strip()
        here, there = (lookup(side, ends) for side in sides)
        if here and there:
            return Link(*ends[here], *ends[there])
    match = re.fullmatch(r"([^=.]+)\.([^=]+)=([^=.]+)\.([^=]+)", text)
    if match is None:
        raise MrdmError(f"--link takes TABLE.COLUMN=TABLE.COLUMN, not {text}")
    return Link(match[1].strip(), (match[2],), match[3].strip(), (match[4],))


def _resolved(link: Link, sheets: Mapping[str, Sheet]) -> Link:
    """The link with the tables' own spelling of each name, and towards the unique side."""
    here, there = (sheets[find(name, sheets, "there is no table")] for name in link[::2])
    columns, targets = (
        tuple(find(title, sheet.columns, f"{sheet.name} has no column") for title in titles)
        for sheet, titles in [(here, link.columns), (there, link[3] or there.primary_key)]
    )
    if len(columns) != len(targets):
        raise MrdmError(f"it does not fit the primary key of {there.name}")
    if _is_unique(there, targets):
        return Link(here.name, columns, there.name, targets)
    if link not in here.links and _is_unique(here, columns):
        return Link(there.name, targets, here.name, columns)
    raise MrdmError(f"{link} needs a column that names each row once, but values are repeated")


def _by_name(sheets: Mapping[str, Sheet], program: Program) -> Iterator[Link]:
    owners: dict[str, list[tuple[Sheet, str]]] = defaultdict(list)
    for sheet in sheets.values():
        if title := id_column(sheet):
            bare = folded(title) == "id"
            for name in [stem + "id" for stem in _stems(sheet)] if bare else [folded(title)]:
                owners[name].append((sheet, title))
        else:
            _warn_of_broken_id(sheet, program)
    for sheet in sheets.values():
        for title in sheet.columns:
            if rivals := owners.get(folded(title)):
                owner, own = max(rivals, key=lambda one: (_is_own_id(one[1], one[0]), len(one[0])))
                if (owner.name, own) != (sheet.name, title):
                    yield Link(sheet.name, (title,), owner.name, (own,))


def _warn_of_broken_id(sheet: Sheet, program: Program) -> None:
    for title, cells in sheet.columns.items():
        if _is_own_id(title, sheet) and folded(title).endswith("id"):
            fault = "an empty cell"
            if MISSING not in cells:
                repeated = np.delete(cells, first_rows(cells[:, None]))
                fault = f"{program.facts.spell(repeated)[0]} twice"
            program.log.warn_once(
                f"{sheet.source}: {title} has {fault}, so it is no id, and nothing links to it"
            )


def _stems(sheet: Sheet) -> list[str]:
    """The table's name, and what it may be the plural of."""
    name = folded(sheet.name)
    singulars = re.sub("ies$", "y", name), name.removesuffix("s"), name.removesuffix("es")
    return list(dict.fromkeys([name, *singulars]))


def _is_own_id(title: str, sheet: Sheet) -> bool:
    name, stems = folded(title), _stems(sheet)
    return name == "id" or any(name in (stem, f"{stem}id", f"id{stem}") for stem in stems)


def _is_like_id(title: str) -> bool:
    return _ID_NAME.fullmatch(snake_case(title)) is not None


def _is_unique(sheet: Sheet, titles: Sequence[str]) -> bool:
    cells = _cells(sheet, titles)
    codes = np.sort(row_codes(cells[(cells != MISSING).all(axis=1)]))
    return bool((codes[1:] != codes[:-1]).all())


def _cells(sheet: Sheet, titles: Sequence[str]) -> NDArray[np.int32]:
    return np.column_stack([sheet.columns[title] for title in titles])
