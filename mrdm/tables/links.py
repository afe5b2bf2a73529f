"""Links that the user or the tables state, and those that names suggest and values bear out."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping
from typing import NamedTuple

from mrdm.errors import MrdmError
from mrdm.logic.schema import Link
from mrdm.logic.sheets import Sheet
from mrdm.tables.joins import join
from mrdm.tables.names import (
    find,
    folded,
    is_counter_name,
    is_id_name,
    is_own_id_name,
    lookup,
    snake_case,
    stems,
)
from mrdm.tables.roles import TableProfile

_ENDINGS = ("id", "key", "code", "no", "nr", "num", "number")
# Two tables that both have one of these say nothing about each other.
_COMMON = re.compile(
    "|".join(_ENDINGS) + "|name|title|label|description|type|kind|value|amount|count|index|row"
    r"|rank|date|time|timestamp|year|month|week|day|hour|age|.|(.|column|unnamed|field|col)\d+"
    "|price|cost|total|quantity|qty|salary|income|score|rate|size|weight|height|length|duration"
)


class Suggestion(NamedTuple):
    """Of two for one column, the greater is the likelier."""

    is_owner: bool
    """Whether the name is that of the target, and not just one that it has too."""
    letters: int


def parse_link(text: str, sheets: Mapping[str, Sheet]) -> Link:
    """`a.x=b.y`, or `a.x+z=b.y+w` for several columns. A name may hold any of those signs."""
    for sign in re.finditer("=", text):
        here, there = (
            _end(side.strip(), sheets) for side in (text[: sign.start()], text[sign.end() :])
        )
        if here and there:
            return Link(*here, *there)
    match = re.fullmatch(r"([^=.]+)\.([^=]+)=([^=.]+)\.([^=]+)", text)
    if match is None:
        raise MrdmError(f"--link takes TABLE.COLUMN=TABLE.COLUMN, not {text}")
    return Link(
        match[1].strip(), (*match[2].split("+"),), match[3].strip(), (*match[4].split("+"),)
    )


def find_column(text: str, sheets: Mapping[str, Sheet], option: str) -> tuple[str, str]:
    """What `TABLE.COLUMN` names."""
    if end := _end(text, sheets):
        return end[0], end[1][0]
    table, _, title = text.partition(".")
    if not title:
        raise MrdmError(f"{option} takes TABLE.COLUMN, not {text}")
    table = find(table, sheets, f"{option}: there is no table")
    return table, find(title, sheets[table].columns, f"{option}: {table} has no column")


def _end(text: str, sheets: Mapping[str, Sheet]) -> tuple[str, tuple[str, ...]] | None:
    for dot in re.finditer(r"\.", text):
        table, rest = lookup(text[: dot.start()], sheets), text[dot.end() :]
        title = table and lookup(rest, sheets[table].columns)
        if table and title and title.count("+") == rest.count("+"):
            return table, (title,)
    return None


def resolved(link: Link, sheets: Mapping[str, Sheet]) -> Link:
    """The link with the tables' own spelling of each name, and towards the unique side."""
    here, there = (sheets[find(name, sheets, "there is no table")] for name in link[::2])
    columns, targets = (
        tuple(find(title, sheet.columns, f"{sheet.name} has no column") for title in titles)
        for sheet, titles in [(here, link.columns), (there, link[3] or there.primary_key)]
    )
    if len(columns) != len(targets):
        raise MrdmError(
            f"{link} has {len(columns)} columns on one side, {len(targets)} on the other"
        )
    forward = Link(here.name, columns, there.name, targets)
    if link in here.joins:
        here.joins[forward] = here.joins[link]
    if join(forward, sheets).is_unique:
        return forward
    backward = Link(there.name, targets, here.name, columns)
    if link not in here.links and join(backward, sheets).is_unique:
        return backward
    raise MrdmError(f"{link} needs a column that names each row once, but values are repeated")


def suggest(tables: Mapping[str, TableProfile]) -> dict[Link, Suggestion]:
    """The links that names allow, to columns that name each row once."""
    words = {name: _words(table.columns) for name, table in tables.items()}
    table_names = {stem for name in tables for stem in stems(name)}
    targets: dict[str, list[tuple[str, str, bool]]] = defaultdict(list)
    for name, table in tables.items():
        for title, own in table.columns.items():
            if own.identifies and own.rows and not own.is_dated:
                for alias, is_owner in _aliases(
                    title, "".join(words[name][title]), table, table_names
                ):
                    if is_owner or alias not in table_names:
                        targets[alias].append((name, title, is_owner))
    found = dict.fromkeys(_composites(tables), Suggestion(True, 0))
    for name, table in tables.items():
        for title, own in table.columns.items():
            readings = [one for one in _readings(words[name][title], name) if one[0] in targets]
            if not readings or is_own_id_name(title, name):
                continue
            if _is_named_after("".join(words[name][title]), name, table_names):
                continue
            for alias, is_whole in readings:
                # A number that only ends in a table's name is likely a count or a sum.
                if own.is_numeric and not is_whole and not alias.endswith(_ENDINGS):
                    continue
                for target, column, is_owner in targets[alias]:
                    link = Link(name, (title,), target, (column,))
                    is_other = (target, column) != (name, title)
                    if is_other and (is_owner or is_whole) and not _is_lookalike(link, tables):
                        found.setdefault(link, Suggestion(is_owner, len(alias)))
    return found


def _is_lookalike(link: Link, tables: Mapping[str, TableProfile]) -> bool:
    """Any small numbers are found among the ids 1 to N, so their names must say more."""
    (title,), (column,), there = link.columns, link.target_columns, tables[link.target]
    own, target, name = tables[link.table].columns[title], there.columns[column], folded(title)
    if not own.is_numeric:
        return False
    if is_counter_name(title):
        return not target.unordered
    ending = next(filter(name.rstrip("0123456789").endswith, _ENDINGS), "id" * is_id_name(title))
    if not ending and name != folded(column):  # `exam1` of the exams, or five stars of `rating`
        return link.table == link.target or 5 * own.distinct < min(own.filled, target.rows)
    # A `season_number` is the season's own, if that has one, and not its id.
    return ending not in ("id", "key") and lookup(title, there.columns) not in (None, column)


def choose(
    tables: Mapping[str, TableProfile], matches: Mapping[Link, tuple[int, int]]
) -> list[Link]:
    """For each column, its best link. `matches` counts the rows with a target and without."""
    suggested = suggest(tables) if matches else {}

    def size(table: str, titles: tuple[str, ...]) -> tuple[int, str]:
        return tables[table].columns[titles[0]].distinct, table

    best: dict[tuple[str, tuple[str, ...]], tuple[object, ...]] = {}
    chosen = {}
    for link, suggestion in sorted(suggested.items()):
        found, lost = matches.get(link, (0, 0))
        back = Link(*link[2:], *link[:2])
        is_backward = not suggestion.is_owner and size(*link[2:]) < size(*link[:2])
        if not found or found < lost or (is_backward and back in suggested):
            continue
        is_id = link.target_columns[0] == tables[link.target].id_column
        score = (*suggestion, found, is_id, size(*link[2:]))
        if score > best.get(link[:2], ()):
            best[link[:2]], chosen[link[:2]] = score, link
    return list(chosen.values())


def _words(titles: Collection[str]) -> dict[str, list[str]]:
    """The words of each name, without a short prefix that all have, as in `o_custkey`."""
    words = {title: snake_case(title).split("_") for title in titles}
    firsts = {own[0] if len(own) > 1 else "" for own in words.values()}
    has_prefix = len(words) > 1 and len(firsts) == 1 and 0 < len(min(firsts)) <= 2
    return {title: own[has_prefix:] for title, own in words.items()}


def _aliases(
    title: str, name: str, table: TableProfile, table_names: Collection[str]
) -> Iterator[tuple[str, bool]]:
    """What other tables would call this column, and whether that names its table."""
    own, all_stems = table.columns[title], stems(table.name)
    singulars = all_stems[1:] or all_stems
    if own.fractions and title not in table.primary_key and not is_id_name(title):
        return
    is_named = _is_named_after(name, table.name, table_names)
    titles = list(table.columns)
    is_id = title == (table.id_column or titles[0])
    is_id |= [title] == titles[1:2] and titles[0] == table.counter and is_counter_name(titles[0])
    if own.is_numeric and name in all_stems and not is_id:  # the salary among salaries
        return
    if not _COMMON.fullmatch(name) and (is_id or is_named or is_id_name(title)):
        yield name, is_named
    if is_id or is_named or not own.is_numeric or name in _ENDINGS:
        yield from ((stem + name, True) for stem in all_stems)
    is_foreign = is_id_name(title) and name not in _ENDINGS and not is_named
    if (is_id and not is_foreign) or is_named or name in ("name", *_ENDINGS):
        yield from ((stem, True) for stem in (singulars if own.is_numeric else all_stems))
        for stem in all_stems:
            yield from ((stem + ending, True) for ending in _ENDINGS)
            yield f"id{stem}", True


def _is_named_after(name: str, table: str, table_names: Collection[str]) -> bool:
    """As `custkey` is after the customers, but not `partkey` after `partsupp` beside `part`."""
    starts = {name.removesuffix(ending) for ending in _ENDINGS} - {name}
    shorts = [start for start in starts if len(start) > 3 and start not in table_names]
    if "_" not in snake_case(table) and stems(table)[0].startswith(tuple(shorts)):
        return True
    return any(name in (stem, f"id{stem}") or stem in starts for stem in stems(table))


def _composites(tables: Mapping[str, TableProfile]) -> Iterator[Link]:
    """`Province` and `Country` name the primary key of a `Province`, `Name` and `Country`."""
    for target, there in tables.items():
        for name, here in tables.items() if len(there.primary_key) > 1 else ():
            namesakes = [title for title in here.columns if folded(title) in stems(target)]
            for own in there.primary_key if name != target and namesakes else ():
                titles = [
                    namesakes[0] if title == own else lookup(title, here.columns) or ""
                    for title in there.primary_key
                ]
                if all(titles) and folded(own) in ("name", *_ENDINGS):
                    yield Link(name, tuple(titles), target, there.primary_key)


def _readings(words: list[str], table: str) -> Iterator[tuple[str, bool]]:
    """The name, and then its ends, as `team_id` ends `home_team_id`. True for the whole name."""
    yield "".join(words), True
    bare = [word.rstrip("0123456789") for word in words]
    if bare != words:
        yield "".join(bare), bare[-1] in _ENDINGS or len(bare) == 1
    if words == ["parent", "id"]:
        yield f"{stems(table)[0]}id", False
    yield from (("".join(bare[at:]), False) for at in range(1, len(bare)))
