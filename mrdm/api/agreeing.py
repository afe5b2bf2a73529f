"""One schema and one language for several sites, from summaries of all of them, in any order."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import reduce
from operator import add
from typing import NamedTuple

from mrdm.api.database import Database
from mrdm.grounding.inference.survey import FEW
from mrdm.grounding.quantiles import pooled_cut_points, useful_cut_points
from mrdm.grounding.thresholds import read_definition
from mrdm.logic.language import Language
from mrdm.logic.literals import Predicate
from mrdm.logic.modes import Mode
from mrdm.logic.program import Spread
from mrdm.logic.schema import Schema
from mrdm.readers.tables.objects import check_settled
from mrdm.tables.deciding import decide
from mrdm.tables.summary import Summary


class Proposal(NamedTuple):
    """The language that a site would choose alone, and what it takes to pool such choices."""

    keys: int
    language: Language
    spreads: Mapping[Mode, Spread]
    inferred_rules: Mapping[Mode, str]
    uniform: Mapping[Mode, str]
    columns: tuple[Predicate, ...]

    @classmethod
    def of(cls, database: Database, keys: int, language: Language) -> Proposal:
        own, columns = database.program.declared, tuple(database.program.column_types)
        return cls(keys, language, own.spreads, own.inferred_rules, own.uniform, columns)


def agree_on_schema(surveys: Sequence[tuple[Summary, Schema]]) -> Schema:
    def layout(survey: tuple[Summary, Schema]) -> str:
        own = survey[0].tables.values()
        tables = [(one.name, *one.columns, one.primary_key, one.header) for one in own]
        return repr((tables, survey[0].stated, survey[0].declared))

    summaries, given = zip(*sorted(surveys, key=layout), strict=True)
    schema = decide(reduce(add, summaries), given[0])
    check_settled(schema, given[0])
    return replace(schema, is_stored=True)


def agree_on_language(proposals: Sequence[Proposal]) -> Language:
    """Every mode that any site has, and those for values that differ only between sites."""
    ordered = sorted(proposals, key=lambda one: (-one.keys, repr(one.language.bias.modes)))
    first = ordered[0]
    # Under other names for the types, a site's modes would not fit the key.
    alike = [one for one in ordered if one.language.bias.key == first.language.bias.key]
    biases = [one.language.bias for one in alike]
    modes = dict.fromkeys(mode for bias in biases for mode in bias.modes)
    for one in alike:
        for mode, value in one.uniform.items():
            if any(other.keys and other.uniform.get(mode) != value for other in alike):
                modes[mode] = None
    cut_points = {mode: cuts for bias in reversed(biases) for mode, cuts in bias.cut_points.items()}
    definitions = dict.fromkeys(text for bias in biases for text in bias.definitions)
    rules = {mode: text for one in alike for mode, text in one.inferred_rules.items()}
    sources = {mode: read_definition(text)[0].source for mode, text in rules.items()}
    spreads = defaultdict(list)
    for one in alike:
        for mode, spread in one.spreads.items():
            spreads[mode].append(spread)
    for mode, own in spreads.items():
        points = pooled_cut_points(own)
        if mode not in rules:
            cut_points[mode] = points
        elif useful := useful_cut_points(points, own):
            cut_points[mode], modes[mode], definitions[rules[mode]] = useful, None, None
            values = {constant for one in own for constant in one.constants}
            if sources[mode] in first.columns and len(values) > FEW:  # too many to be labels
                modes = {one: None for one in modes if one.predicate != sources[mode]}
    ranks = {predicate: rank for rank, predicate in enumerate(first.columns)}

    def rank(mode: Mode) -> tuple[int, bool]:
        """In tables, as the columns stand, each before its threshold."""
        source = sources.get(mode, mode.predicate)
        return ranks.get(source, len(ranks)), bool(ranks) and mode in rules

    bias = replace(
        biases[0],
        modes=tuple(sorted(modes, key=rank)),
        cut_points=cut_points,
        definitions=tuple(definitions),
        derived=tuple(sorted({name for bias in biases for name in bias.derived})),
    )
    return replace(first.language, bias=bias)
