"""Run the search on all threads."""

import time
from dataclasses import dataclass, field, replace
from functools import partial
from typing import NamedTuple

from mrdm.logic.language import Bias, Language
from mrdm.logic.modes import Role
from mrdm.logic.relations import Relations
from mrdm.logic.threshold import Threshold
from mrdm.queries.alphabet import Alphabet
from mrdm.queries.batch import Batch
from mrdm.queries.encoding import Encoding, encode
from mrdm.queries.graph import FactGraph
from mrdm.runtime.budget import Budget, cores
from mrdm.runtime.memory import GATHERING, INDEXING, limited, watched
from mrdm.runtime.threads import Progress, run_threads
from mrdm.search.objective import Counting, Objective
from mrdm.search.pieces.catalog import Catalog
from mrdm.search.pieces.combiner import Combiner, GeneratorCombiner
from mrdm.search.shared import Shared
from mrdm.search.walker import Walker
from mrdm.search.witnesses.lookups import Lookups
from mrdm.storage.header import Header
from mrdm.storage.queries import QuerySet


@dataclass(frozen=True)
class Effort:
    """How a search is run. None of it changes the result."""

    jobs: int | None = None
    budget: Budget = field(default_factory=Budget)
    progress: Progress | None = None


class Found(NamedTuple):
    """What each thread kept, and whether more literals or more variables might have added to it."""

    batches: list[Batch]
    wants_literals: bool
    wants_variables: bool


class Search:
    """Indexed facts, on which any number of searches can run."""

    @watched(INDEXING)
    def __init__(self, bias: Bias, encoding: Encoding) -> None:
        self.labels = encoding.labels
        self.keys, self._key_arity = encoding.keys.shape
        self._lookups = Lookups(FactGraph(Alphabet(bias, encoding.labels), encoding))

    def run(
        self,
        language: Language,
        objective: Objective,
        effort: Effort,
        combiner: type[Combiner] = Combiner,
    ) -> Found:
        """Offer the objective each closed query once.

        If the language has `max_literals`, offer it generators instead: for the keys of each query
        of the language, at least one that has no more literals and no more variables. `combiner`
        is for closed queries only.
        """
        catalog = self._catalog(language, objective, effort)
        shared = Shared(self._lookups, objective, language)
        kind = combiner if language.max_literals is None else GeneratorCombiner
        walkers = _walk(shared, catalog, kind, effort)
        batches = [walker.keeper.collector.batch() for walker in walkers]
        return Found(batches, bool(shared.wants_literals), bool(shared.wants_variables))

    def _catalog(self, language: Language, objective: Objective, effort: Effort) -> Catalog:
        """A query's second piece has at most half of its variables, or else of its literals."""
        is_closed, free = language.max_literals is None, language.max_vars - self._key_arity
        empty = Catalog([], self.keys)
        has_outputs = any(mode.positions(Role.OUTPUT) for mode in language.bias.modes)
        if language.connected or free < 2 or language.max_literals == 1 or not has_outputs:
            return empty
        small = replace(language, max_vars=self._key_arity + (free // 2 if is_closed else free - 1))
        shared = Shared(self._lookups, objective, small, collects_pieces=True)
        walkers = _walk(shared, empty, Combiner, effort)
        pieces = [piece for walker in walkers for piece in walker.reporter.pieces]
        return Catalog(pieces, self.keys, by_keys=not is_closed and not language.distinct)


def mine_relations(
    relations: Relations, language: Language, threshold: Threshold, effort: Effort
) -> QuerySet:
    """Every closed frequent query of the language, once."""
    with limited(effort.budget.gigabytes):
        header = Header.of(relations, language, threshold)
        min_count = min(header.min_count, header.keys + 1)
        search = Search(language.bias, encode(relations, min_count, language.max_vars))
        found = search.run(language, Counting(header, relations.key_classes, min_count), effort)
        labels = search.labels
        del search  # its memory serves to gather the result
        with watched(GATHERING):
            return QuerySet.gather(header, labels, found.batches)


def _walk(shared: Shared, catalog: Catalog, kind: type[Combiner], effort: Effort) -> list[Walker]:
    walkers = [Walker(kind(shared, catalog)) for _ in range(effort.jobs or cores())]
    busy = {walkers[0]}

    def work(walker: Walker) -> None:
        if walker is walkers[0]:
            walker.walk()
            busy.discard(walker)
        while busy and not shared.stopped:
            busy.add(walker)
            stole = any(walker.steal(victim) for victim in walkers if victim is not walker)
            busy.discard(walker)
            if not stole:
                time.sleep(0.0002)

    run_threads(
        [partial(work, walker) for walker in walkers],
        stop=partial(setattr, shared, "stopped", True),
        found=lambda: sum(len(one.keeper.collector) + len(one.reporter.pieces) for one in walkers),
        budget=effort.budget,
        progress=effort.progress,
    )
    return walkers
