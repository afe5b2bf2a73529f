"""A partition as a Datalog file."""

from collections import defaultdict
from collections.abc import Iterator

import numpy as np

from mrdm.logic.constants import atom, to_python
from mrdm.logic.facts import unique_rows
from mrdm.logic.language import Bias
from mrdm.logic.literals import Predicate
from mrdm.logic.modes import CLASS_SLOT
from mrdm.logic.relations import Relations, Table
from mrdm.partitions.splitting import Part
lazy from mrdm.tables.schemafile import schema_fact


def facts_of(relations: Relations) -> dict[Predicate, Table]:
    tables = defaultdict(list)
    for mode, table in relations.tables.items():
        tables[mode.predicate].append(table)
    return {predicate: unique_rows(np.concatenate(own)) for predicate, own in tables.items()}


def part_text(part: Part, bias: Bias, title: str, max_vars: int) -> Iterator[str]:
    """The part's relations may hold more predicates than `bias`, for its thresholds to use."""
    relations, facts = part.relations, facts_of(part.relations)
    # If the key's predicate is a body literal too, it has facts on keys of other parts.
    owned = bias.key.name
    while any(mode.name == owned for mode in relations.bias.modes):
        owned = atom(f"own_{to_python(owned)}")
    constants = np.array([*relations.constants, *relations.classes], object)
    keys = relations.keys
    if relations.classes:
        keys = np.column_stack([keys, len(relations.constants) + relations.key_classes])

    yield f"% {title}, written by mrdm split. Derived relations stand here as facts.\n\n"
    head = bias.key
    if relations.classes and owned == head.name:
        head = head._replace(slots=(*head.slots, CLASS_SLOT))
    yield f":- modeh(1, {head}).\n"
    yield from (f":- modeb(*, {mode}).\n" for mode in bias.modes)
    for mode, points in bias.cut_points.items():
        yield f":- cut_points({mode}, [{', '.join(points)}]).\n"
    yield from (f"{definition}\n" for definition in bias.definitions)
    if bias.schema and bias.schema.old_modes is None:
        yield f"\n% How the tables were read.\n{schema_fact(bias.schema)}\n"
    if not part.is_whole:
        yield "\n% Further variables would reach facts that are not here.\n"
        yield f":- max_vars_served({max_vars}).\n"
    if owned != head.name:
        yield f"\n% The keys that this part counts.\n:- keys({owned}/{keys.shape[1]}).\n"
    facts = {Predicate(owned, keys.shape[1]): keys, **facts}
    for predicate in dict.fromkeys([*facts, *(mode.predicate for mode in relations.bias.modes)]):
        rows = constants[facts[predicate]].tolist() if predicate in facts else []
        yield "\n" if rows else f"\n:- may_be_empty(({predicate.name})/{predicate.arity}).\n"
        yield from (f"{predicate.name}({', '.join(row)}).\n" for row in rows)
