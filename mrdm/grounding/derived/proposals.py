"""Every derived predicate that a schema allows, with its name. The data decides which are used."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import product

from mrdm.grounding.inference.sharing import new_name
from mrdm.logic.derivations import DatePart, Derivation, Function, Path, Step
from mrdm.logic.schema import ColumnRole, Link, Schema
from mrdm.tables.names import snake_case

MOST_STEPS = 4
_MOST_WAYS = 4
_TOTALS = Function.SUM, Function.MEAN, Function.MIN, Function.MAX
_DAYS = DatePart.DAYS_SINCE, DatePart.DAYS_UNTIL


def paths_of(schema: Schema) -> list[Path]:
    """The shortest from the key to each other table, after the empty one.

    No link on the class is followed. Only earlier rows of the key's table are safe to read,
    so only dated keys have paths to it.
    """
    links = [
        one for one in schema.links if (schema.key, schema.class_column) not in link_columns(one)
    ]
    steps = [Step(link, is_back) for link in links for is_back in (False, True)]
    found: list[Path] = [()]
    seen, last = {schema.key}, found
    for _ in range(MOST_STEPS):
        ways: dict[str, list[Path]] = defaultdict(list)
        for path, step in product(last, steps):
            start = Step(step.link, not step.is_back).end
            if start == (path[-1].end if path else schema.key) and step.end not in seen:
                ways[step.end].append((*path, step))
        last = [path for own in ways.values() for path in own[:_MOST_WAYS]]
        found, seen = found + last, seen | ways.keys()
    own = [link for link in links if link.table == schema.key != link.target]
    return found + [(Step(link, False), Step(link, True)) for link in own if schema.as_of]


def link_columns(link: Link) -> list[tuple[str, str]]:
    return [(table, title) for table, titles in (link[:2], link[2:]) for title in titles]


def is_to_many(path: Path) -> bool:
    return any(step.is_back for step in path)


def date_of(schema: Schema, table: str) -> str | None:
    """The column that dates its rows: as the schema says, or else its first column of dates."""
    dates = titles_of(schema, table, ColumnRole.DATE)
    return schema.tables[table].dated_by or next(iter(dates), None)


def titles_of(schema: Schema, table: str, *roles: ColumnRole) -> list[str]:
    """Never the class."""
    return [
        title
        for title, column in schema.tables[table].columns.items()
        if column.role in roles and (table, title) != (schema.key, schema.class_column)
    ]


def proposals(schema: Schema, taken: set[str]) -> Iterator[Derivation]:
    """With an empty constant in each `where`."""
    key, paths = schema.key or "", paths_of(schema)
    for path in paths:
        for one in _along(schema, Derivation("", key, Function.VALUE, path)):
            name = _name(one, schema, paths)
            yield one._replace(name=new_name(name, set() if one.is_cell and not path else taken))
    roles = ColumnRole.NUMBER, ColumnRole.DATE, ColumnRole.CATEGORY, ColumnRole.TEXT
    for table in dict.fromkeys(path[-1].end if path else key for path in paths):
        for title in titles_of(schema, table, *roles):
            name = new_name(f"{schema.tables[table].columns[title].predicate}_missing", taken)
            yield Derivation(name, table, Function.NONE, column=title)


def _along(schema: Schema, bare: Derivation) -> Iterator[Derivation]:
    numbers = titles_of(schema, bare.end, ColumnRole.NUMBER)
    dates, start = titles_of(schema, bare.end, ColumnRole.DATE), date_of(schema, bare.table)
    if bare.path and bare.end == bare.table:
        dates = [title for title in dates if title not in schema.other_dates()]
    is_dated = start in titles_of(schema, bare.table, ColumnRole.DATE)
    spans = [
        bare._replace(column=title, part=part, key_date=start)
        for title, part in product(dates, _DAYS)
        if is_dated and (bare.path or title != start)
    ]
    if not is_to_many(bare.path):
        yield from [bare._replace(function=Function.NONE)] * bool(bare.path)
        yield from (bare._replace(column=title) for title in numbers + dates)
        for title, part in product(dates, (DatePart.MONTH, DatePart.WEEKDAY, DatePart.HOUR)):
            yield bare._replace(column=title, part=part)
        yield from spans
        return
    for span, function in product(spans, (Function.MIN, Function.MAX)):
        yield span._replace(function=function)
    for label in [None, *titles_of(schema, bare.end, ColumnRole.CATEGORY)]:
        some = bare._replace(where=None if label is None else (label, ""))
        yield from (some._replace(function=one) for one in (Function.NONE, Function.COUNT))
        for title, function in product(numbers, _TOTALS):
            yield some._replace(function=function, column=title)


def _name(one: Derivation, schema: Schema, paths: list[Path]) -> str:
    table = schema.tables[one.end]
    name = table.predicate if one.column is None else table.columns[one.column].predicate
    if one.path and one.end == one.table:
        name = f"earlier_{name}_with_same_{snake_case('_'.join(one.path[0].link.columns))}"
    elif rivals := [p for p in paths if p and p != one.path and p[-1].end == one.end != one.table]:
        name += f"_via_{_difference(one.path, rivals, schema)}"
    if one.where:
        name += f"_with_{snake_case(one.where[0])}"
    if one.part:
        name = f"{one.part}_{name}" if one.key_date else f"{one.part}_of_{name}"
    if one.function is Function.VALUE:
        is_plain = one.part or not one.path
        return name if is_plain else f"{name}_of_{schema.tables[one.table].predicate}"
    return f"no_{name}" if one.function is Function.NONE else f"{one.function}_of_{name}"


def _difference(path: Path, rivals: list[Path], schema: Schema) -> str:
    """At each step where a rival first leaves it: the table, or the link if both enter one."""
    words: dict[int, str] = {}
    for rival in rivals:
        at = next(at for at, step in enumerate(path) if step != rival[at])
        if path[at].end == rival[at].end:
            words[at] = snake_case("_".join(path[at].link.columns))
        words.setdefault(at, schema.tables[path[at].end].predicate)
    return "_".join(words[at] for at in sorted(words))
