"""Derived predicates in the first line of a result."""

from typing import Any

from mrdm.logic.constants import is_atom
from mrdm.logic.derivations import DatePart, Derivation, Function, Step
from mrdm.logic.schema import Schema
from mrdm.syntax.parser import parse_constant

_MOST_DECIMALS = 300


def to_fields(derivation: Derivation) -> dict[str, object]:
    path = [("<" if is_back else ">") + str(link) for link, is_back in derivation.path]
    fields = derivation._asdict() | {"path": path or None}
    return {name: value for name, value in fields.items() if value is not None}


def from_fields(fields: dict[str, Any], schema: Schema | None) -> Derivation:
    """A file may come from anyone, and what it says here is written into Prolog and SQL."""
    tables, links = (schema.tables, schema.links) if schema else ({}, {})
    steps = {
        f"{way}{link}": Step(link, way == "<") for link in links for way in "<>" if "path" in fields
    }
    read = Derivation(**fields)
    where = read.where and (*read.where,)
    found = read._replace(
        function=Function(read.function),
        path=tuple(steps[text] for text in fields.get("path", ())),
        where=where,
        part=read.part and DatePart(read.part),
    )
    starts = [found.table, *(step.end for step in found.path)]
    is_sound = (
        found.table in tables
        and all(Step(link, not back).end == at for (link, back), at in zip(found.path, starts))  # noqa: B905
        and all(tables[name].columns[title].predicate for name, title in found.columns())
        and all(parse_constant(one) == one for one in (found.name, *found.constants))
        and is_atom(found.name)
        and (where is None or len(where) == 2)
        and (found.column is not None or found.function in (Function.NONE, Function.COUNT))
        and (found.key_date is not None) == str(found.part).startswith("days")
        and found.decimals in (None, *range(_MOST_DECIMALS + 1))
    )
    if not is_sound:
        raise ValueError(f"the derivation of {found.name!r:.60} does not fit the schema")
    return found
