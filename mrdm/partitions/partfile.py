"""A partition as a Datalog file."""

from collections import defaultdict
from collections.abc import Iterator

import numpy as np

from mrdm.facts import unique_rows
from mrdm.logic.literals import Predicate
from mrdm.partitions.splitting import Part
from mrdm.relations import Relations, Table


def facts_of(relations: Relations) -> dict[Predicate, Table]:
    tables = defaultdict(list)
    for mode, table in relations.tables.items():
        tables[mode.predicate].append(table)
    return {predicate: unique_rows(np.concatenate(own)) for predicate, own in tables.items()}


def part_text(part: Part, title: str, max_vars: int) -> Iterator[str]:
    relations, bias = part.relations, part.relations.bias
    owned = "owned_key"
    while any(mode.name == owned for mode in (bias.key, *bias.modes)):
        owned += "_"
    constants = np.array([*relations.constants, *relations.classes], object)
    keys = relations.keys
    if relations.classes:
        keys = np.column_stack([keys, len(relations.constants) + relations.key_classes])

    yield f"% {title}, written by mrdm split. Derived relations stand here as facts.\n\n"
    yield f":- modeh(1, {bias.key}).\n"
    yield from (f":- modeb(*, {mode}).\n" for mode in bias.modes)
    for mode, points in bias.cut_points.items():
        yield f":- cut_points({mode}, [{', '.join(points)}]).\n"
    yield from (f"{definition}\n" for definition in bias.definitions)
    if not part.is_whole:
        yield "\n% Further variables would reach facts that are not here.\n"
        yield f":- max_vars_served({max_vars}).\n"
    yield f"\n% The keys that this part counts.\n:- keys({owned}/{keys.shape[1]}).\n"
    if not len(keys):
        yield f":- dynamic {owned}/{keys.shape[1]}.\n"
    for predicate, table in {Predicate(owned, 0): keys, **facts_of(relations)}.items():
        yield "\n"
        yield from (f"{predicate.name}({', '.join(row)}).\n" for row in constants[table].tolist())
