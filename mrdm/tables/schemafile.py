"""A schema as plain data, which a result holds as JSON and a user edits as TOML."""

import json
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any
lazy import tomllib

lazy import networkx as nx

from mrdm.errors import MrdmError
from mrdm.logic.constants import atom, to_python
from mrdm.logic.facts import Facts
from mrdm.logic.schema import (
    CARRIED,
    FIRST_YEAR,
    UNSETTLED,
    ColumnRole,
    ColumnSchema,
    Link,
    Schema,
    Spelling,
    TableSchema,
)
from mrdm.logic.traits import Trait
from mrdm.tables.dates import ORDERS, YEAR_FIRST
from mrdm.tables.deciding import plain_name
from mrdm.tables.numerals import MARKS

_DEFAULTS = asdict(Spelling())
_CHOICES = {
    "role": tuple(map(str, ColumnRole)),
    "decimal": (*MARKS, "", UNSETTLED),
    "dates": (*ORDERS, "", UNSETTLED),
}
_HELP = """\
# Edit this schema, and give it to mrdm with --schema. What you delete is inferred again.
# role: id, link (with to = ["TABLE", "COLUMN"]), number, date, category, text or ignored
# decimal: "." or ","    dates: "day-first", "month-first", "year-first", "plain" or "excel"
# years_from = 1930: the year 29 is 2029, and 30 is 1930
# na = false: NA is a label    zeros = true: 3.10 is not 3.1    padded = true: 007 is 7"""


def to_data(schema: Schema) -> dict[str, Any]:
    """What has its default value is left out."""
    tables: dict[str, Any] = {}
    for name, table in schema.tables.items():
        tables[name] = _without(
            {one: getattr(table, one) for one in ("named_by", "dated_by", "predicate", "header")},
            {"named_by": None, "dated_by": None, "predicate": plain_name(name), "header": True},
        ) | {"columns": {}}
    for name, title, column in schema.columns():
        plain = plain_name(name, title)
        own = {"role": str(column.role), **asdict(column.spelling)}
        own["predicate"] = column.predicate or plain
        own |= {"traits": " ".join(sorted(column.traits))} if column.traits else {}
        tables[name]["columns"][title] = _without(own, _DEFAULTS | {"predicate": plain})
    links = []
    for link, predicate in schema.links.items():
        own = {"from": [link.table, *link.columns], "to": [link.target, *link.target_columns]}
        if len(link.columns) == 1:
            tables[link.table]["columns"][link.columns[0]]["to"] = own["to"]
        else:
            links.append(own | {"predicate": predicate})
    fields = {"key": schema.key, "class": schema.class_column, "links": links, "tables": tables}
    fields["dialect"] = schema.dialect
    return _without(fields, {"key": None, "class": None, "links": [], "dialect": ""})


def from_data(data: object, *, is_stored: bool = False) -> Schema:
    """Raises ValueError, which names the entry."""
    parts = {"key": str, "class": str, "links": list, "tables": dict, "dialect": str}
    top = _entries(data, "the schema", parts)
    tables, links = {}, {}
    for name, entry in top.get("tables", {}).items():
        kinds = {
            "named_by": str,
            "dated_by": str,
            "predicate": str,
            "header": bool,
            "columns": dict,
        }
        table, columns = _entries(entry, name, kinds), {}
        for title, fields in table.get("columns", {}).items():
            columns[title], target = _column(name, title, fields)
            role = columns[title].role
            if role is ColumnRole.IGNORED or (role, title) == (
                ColumnRole.ID,
                table.get("named_by"),
            ):
                columns[title] = replace(columns[title], predicate="")
            if target:
                links[_link([name, title], target)] = columns[title].predicate
        predicate = table.get("predicate") or plain_name(name)
        tables[name] = TableSchema(
            columns,
            table.get("named_by"),
            predicate,
            table.get("header", True),
            table.get("dated_by"),
        )
    for entry in top.get("links", []):
        own = _entries(entry, "a link", {"from": list, "to": list, "predicate": str})
        links[_link(own.get("from", []), own.get("to", []))] = own.get("predicate", "")
    names = Counter(one.predicate for table in tables.values() for one in table.columns.values())
    for name in (name for name, count in names.items() if name and count > 1):
        raise ValueError(f'two columns have the predicate {name}; give one predicate = "OTHER"')
    return Schema(
        tables, links, top.get("key"), top.get("class"), is_stored, dialect=top.get("dialect", "")
    )


def read_schema(path: Path) -> Schema:
    try:
        return from_data(tomllib.loads(path.read_text("utf-8-sig")))
    except ValueError as error:
        raise MrdmError(f"{path} is not a schema as `mrdm schema -o` writes it: {error}") from None


def schema_fact(schema: Schema) -> str:
    return f"{CARRIED.name}({atom(json.dumps(to_data(schema)))})."


def carried_schema(facts: Facts) -> Schema:
    try:
        text = str(to_python(facts.spell(facts.table(CARRIED))[0, 0]))
        return from_data(json.loads(text), is_stored=True)
    except ValueError as error:
        raise MrdmError(f"{CARRIED} is not as `mrdm split` wrote it: {error}") from None


def schema_lines(schema: Schema) -> Iterator[str]:
    """Without the dialect and the traits, which are facts and no choices."""
    data = to_data(replace(schema, dialect=""))
    tables = data.pop("tables")
    ways = _ways(schema, schema.key) if schema.key else {}
    yield _HELP
    yield from map(_pair, data.items())
    for name, table in tables.items():
        columns = table.pop("columns")
        yield f"\n[tables.{_key(name)}]{ways.get(name, '')}"
        yield from map(_pair, table.items())
        for title, fields in columns.items():
            fields.pop("traits", None)
            reason = " ".join(schema.tables[name].columns[title].reason.split())
            yield f"columns.{_pair((title, fields))}" + f"  # {reason}" * bool(reason)


def _ways(schema: Schema, key: str) -> dict[str, str]:
    """For each table but the key, a comment on how links lead to it."""
    ways = dict.fromkeys(schema.tables, "  # no link leads here from the key")
    graph = schema.graph().to_undirected()
    for name, path in nx.single_source_shortest_path(graph, key).items():
        ways[name] = f"  # {len(path)} variables: {' - '.join(map(_key, path))}" * (len(path) > 1)
    return ways


def _column(table: str, title: str, data: object) -> tuple[ColumnSchema, list[str] | None]:
    """The role decides, so that to change it is enough."""
    where = f"{table}.{title}"
    kinds = {name: type(value) for name, value in _DEFAULTS.items()}
    own = _entries(data, where, kinds | {"role": str, "predicate": str, "to": list, "traits": str})
    traits = frozenset(map(Trait, own.pop("traits", "").split()))
    if "role" not in own or (own["role"] == "link" and "to" not in own):
        raise ValueError(f'{where} needs a role and, as a link, to = ["TABLE", "COLUMN"]')
    role, target = ColumnRole(own.pop("role")), own.pop("to", None)
    predicate = own.pop("predicate", "") or plain_name(table, title)
    own["dates"] = (own.get("dates") or YEAR_FIRST) if role is ColumnRole.DATE else ""
    if not 1000 <= own.get("years_from", FIRST_YEAR) <= 9000:
        raise ValueError(f"{where}: years_from is a year, such as 1930")
    if role is ColumnRole.NUMBER:
        own |= {"decimal": own.get("decimal") or ".", "zeros": False}
    elif own.get("decimal") == UNSETTLED:
        del own["decimal"]
    column = ColumnSchema(role, Spelling(**own), predicate, "given", traits)
    return column, target if role is ColumnRole.LINK else None


def _link(here: list[Any], there: list[Any]) -> Link:
    if not 1 < len(here) == len(there) or not all(isinstance(one, str) for one in here + there):
        raise ValueError(
            f"each end of a link is a table and as many columns, unlike {here}, {there}"
        )
    return Link(here[0], tuple(here[1:]), there[0], tuple(there[1:]))


def _entries(data: object, where: str, kinds: dict[str, Any]) -> dict[str, Any]:
    if not isinstance(data, dict):
        raise ValueError(f"{where} must have the form {{ name = value }}")
    for name, value in data.items():
        if name not in kinds:
            raise ValueError(f"{where} has {name}, which is none of {', '.join(kinds)}")
        if not isinstance(value, kinds[name]) or value not in _CHOICES.get(name, [value]):
            choices = " or ".join(repr(one) for one in _CHOICES.get(name, ()) if one not in "?")
            raise ValueError(f"{where}: {name} is {choices or kinds[name].__name__}, not {value!r}")
    return dict(data)


def _without(fields: dict[str, Any], defaults: dict[str, Any]) -> dict[str, Any]:
    return {name: one for name, one in fields.items() if (name, one) not in defaults.items()}


def _pair(item: tuple[str, object]) -> str:
    return f"{_key(item[0])} = {_value(item[1])}"


def _key(name: str) -> str:
    return name if re.fullmatch(r"[\w-]+", name, re.ASCII) else _value(name)


def _value(value: object) -> str:
    if isinstance(value, dict):
        return f"{{ {', '.join(map(_pair, value.items()))} }}"
    if isinstance(value, list):
        return f"[{', '.join(map(_value, value))}]"
    return json.dumps(value, ensure_ascii=False).replace("\x7f", "\\u007f")
