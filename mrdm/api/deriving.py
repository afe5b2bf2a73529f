"""The full language of a database's tables, for some of its keys and their targets."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from mrdm.api.database import Database
from mrdm.discovery.cuts import Cutter
from mrdm.discovery.leaks import warn_of_later_cells, warn_of_later_rows, warn_of_restatements
from mrdm.discovery.target import Target
from mrdm.grounding.derived.asked import with_only
from mrdm.grounding.derived.candidates import Candidates
from mrdm.grounding.derived.language import full_bias
from mrdm.grounding.thresholds import read_definition
from mrdm.logic.constants import atom
from mrdm.logic.derivations import Derivation
from mrdm.logic.labels import mode_numbers, variable_types
from mrdm.logic.language import Bias, Language
from mrdm.logic.relations import Table
from mrdm.storage.queries import QuerySet


class Derived(NamedTuple):
    """The language, and all that was considered for it."""

    bias: Bias
    candidates: Candidates


def derive(database: Database, bias: Bias, keys: Table, targets: Sequence[Target]) -> Derived:
    """`bias` has the inferred modes. Each target has a value for each of `keys`."""
    candidates = Candidates(database.read_for(bias).program, keys[:, 0])
    cutters = [Cutter(target) for target in targets]
    if targets:
        warn_of_restatements(candidates, targets)
    full = full_bias(bias, candidates, lambda *own: [cut for one in cutters for cut in one(*own)])
    return Derived(full, candidates)


def warn_of_the_future(
    database: Database, queries: QuerySet, numbers: Sequence[Derivation] = ()
) -> None:
    """If the queries or the numbers rest on rows that mostly postdate their keys."""
    bias = needed_language(queries).bias
    program = database.read_for(bias).program
    if program.sheets and program.schema and program.schema.key:
        kinds = {atom(table.predicate): name for name, table in program.schema.tables.items()}
        labels = [queries.labels[label] for label in _used_labels(queries)]
        tables = {kinds.get(kind, "") for label in labels for kind in variable_types(label)}
        derived = (*numbers, *bias.derivations)
        warn_of_later_rows(program, tables | {step.end for one in derived for step in one.path})
        origins, used = program.schema.origins(), {label.predicate for label in labels}
        rules = (read_definition(text)[0] for text in bias.definitions)
        used |= {rule.source for rule in rules if rule.predicate in used}
        cells = [origins[one][:2] for one in used & origins.keys()]
        cells += [(one.table, one.column) for one in derived if not one.path]
        key = program.schema.key
        warn_of_later_cells(program, (title for table, title in cells if table == key and title))


def needed_language(queries: QuerySet) -> Language:
    """Enough to run and to check these queries. Only closedness needs every mode."""
    language = queries.header.language
    if not (language.max_literals and language.bias.derivations):
        return language
    numbers = mode_numbers(language.bias, [queries.labels[one] for one in _used_labels(queries)])
    modes = {language.bias.modes[number] for own in numbers for number in own}
    return replace(language, bias=with_only(language.bias, modes))


def _used_labels(queries: QuerySet) -> list[int]:
    return sorted(set(queries.literals[queries.members, 0].tolist()))
