"""All that a schema is decided from. The summaries of several sites add up."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace

from mrdm.errors import MrdmError
from mrdm.logic.schema import Link, Schema
from mrdm.logic.sheets import Sheet, count_cells
from mrdm.tables.joins import join
from mrdm.tables.links import find_column, resolved, suggest
from mrdm.tables.names import respelt
from mrdm.tables.profiles import profile
from mrdm.tables.roles import TableProfile

_NOBODY = ("0", "-1")  # what stands for no row where NULL is not allowed


@dataclass(frozen=True)
class Summary:
    tables: Mapping[str, TableProfile]
    stated: tuple[Link, ...]
    """The user's links."""
    declared: tuple[Link, ...]
    matches: Mapping[Link, tuple[int, int]]
    """For each link that names suggest, the rows that find their target, and those that do not."""
    ignored: frozenset[tuple[str, str]]
    dialects: frozenset[str]

    def __add__(self, other: Summary) -> Summary:
        other, tables = other._spelt_as(self.tables), dict(self.tables)
        for name, table in other.tables.items():
            tables[name] = tables[name] + table if name in tables else table
        matches = dict(self.matches)
        for link, (found, lost) in other.matches.items():
            before = matches.get(link, (0, 0))
            matches[link] = before[0] + found, before[1] + lost
        return Summary(
            dict(sorted(tables.items())),
            self.stated + other.stated,
            self.declared + other.declared,
            matches,
            self.ignored | other.ignored,
            self.dialects | other.dialects,
        )

    def _spelt_as(self, known: Mapping[str, TableProfile]) -> Summary:
        """Names that differ from the known ones only in case and spacing become those."""
        names = respelt(self.tables, known)
        titles = {
            name: respelt(table.columns, known[names[name]].columns if names[name] in known else ())
            for name, table in self.tables.items()
        }

        def end(name: str, own: Iterable[str]) -> tuple[str, tuple[str, ...]]:
            return names[name], tuple(map(titles[name].__getitem__, own))

        def link(one: Link) -> Link:
            return Link(*end(*one[:2]), *end(*one[2:]))

        tables = {
            names[name]: replace(
                table,
                name=names[name],
                columns={titles[name][title]: own for title, own in table.columns.items()},
                primary_key=end(name, table.primary_key)[1],
            )
            for name, table in self.tables.items()
        }
        return Summary(
            tables,
            tuple(map(link, self.stated)),
            tuple(map(link, self.declared)),
            {link(one): counts for one, counts in self.matches.items()},
            frozenset((names[name], titles[name][title]) for name, title in self.ignored),
            self.dialects,
        )


def summarise(
    sheets: Mapping[str, Sheet],
    given: Schema,
    links: Iterable[Link],
    ignore: Iterable[str],
    warn: Callable[[str], None],
    of_site: bool,
) -> Summary:
    tables = {
        name: TableProfile(
            name,
            {title: profile(column, of_site=of_site) for title, column in sheet.columns.items()},
            sheet.primary_key,
            frozenset([sheet.delimiter]),
            sheet.header,
        )
        for name, sheet in sheets.items()
    }
    stated, declared = [resolved(link, sheets) for link in links], []
    for link in (link for sheet in sheets.values() for link in sheet.links):
        try:
            declared.append(resolved(link, sheets))
        except MrdmError as error:
            warn(f"skipped the foreign key {link}: {error}")
    settled = {(link.table, title) for link in (*stated, *declared) for title in link.columns}
    settled |= {(name, title) for name, title, _ in given.columns()}
    matches = {}
    for link in suggest(tables):
        if any((link.table, title) not in settled for title in link.columns):
            rows, dangling, _ = join(link, sheets)
            _, codes, values = sheets[link.table].columns[link.columns[0]]
            lost, counts = count_cells(codes[dangling])
            is_lost = [str(values[code]) not in _NOBODY for code in lost.tolist()]
            matches[link] = int((rows >= 0).sum()), int(counts[is_lost].sum())
    ignored = frozenset(find_column(text, sheets, "--ignore") for text in ignore)
    dialects = frozenset(sheet.dialect for sheet in sheets.values())
    return Summary(tables, tuple(stated), tuple(declared), matches, ignored, dialects)
