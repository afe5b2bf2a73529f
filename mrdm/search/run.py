"""Run the search on all threads."""

import time
from dataclasses import dataclass, field, replace
from functools import partial

from mrdm.logic.language import Language
from mrdm.logic.relations import Relations
from mrdm.logic.threshold import Threshold
from mrdm.queries.alphabet import Alphabet
from mrdm.queries.batch import Batch
from mrdm.queries.encoding import Encoding, encode
from mrdm.runtime.budget import Budget, cores
from mrdm.runtime.threads import Progress, run_threads
from mrdm.search.counters import Counter, KeyCounter
from mrdm.search.job import Job
from mrdm.search.network import Network
from mrdm.search.pieces import Catalog
from mrdm.search.reporter import Reporter
from mrdm.search.walker import Walker
from mrdm.storage.header import Header
from mrdm.storage.queries import QuerySet


@dataclass(frozen=True)
class Effort:
    """How a search is run. None of it changes the result."""

    jobs: int | None = None
    budget: Budget = field(default_factory=Budget)
    progress: Progress | None = None


def mine_relations(
    relations: Relations, language: Language, threshold: Threshold, effort: Effort
) -> QuerySet:
    """Every closed frequent query of the language, once."""
    header = Header.of(relations, language, threshold)
    min_count = min(header.min_count, header.keys + 1)
    encoding = encode(relations, min_count, language.max_vars)
    counter = KeyCounter(header, relations.key_classes)
    batches = search(encoding, language, min_count, counter, effort)
    return QuerySet.gather(header, encoding.labels, batches)


def search(
    encoding: Encoding, language: Language, min_count: int, counter: Counter, effort: Effort
) -> list[Batch]:
    network = Network(Alphabet(language.bias, encoding.labels), encoding)
    keys, key_arity = encoding.keys.shape
    catalog = Catalog([], keys)
    # A query's second largest piece has at most half of the variables.
    half = (language.max_vars - key_arity) // 2
    if half and not language.connected:
        small = replace(language, max_vars=key_arity + half)
        job = Job(network, counter, small, min_count, collects_pieces=True)
        catalog = Catalog([p for each in _walk(job, catalog, effort) for p in each.pieces], keys)
    reporters = _walk(Job(network, counter, language, min_count), catalog, effort)
    return [each.collector.batch() for each in reporters]


def _walk(job: Job, catalog: Catalog, effort: Effort) -> list[Reporter]:
    walkers = [Walker(job, catalog) for _ in range(effort.jobs or cores())]
    reporters = [walker.reporter for walker in walkers]
    busy = {walkers[0]}

    def work(walker: Walker) -> None:
        if walker is walkers[0]:
            walker.walk()
            busy.discard(walker)
        while busy and not job.stopped:
            busy.add(walker)
            stole = any(walker.steal(victim) for victim in walkers if victim is not walker)
            busy.discard(walker)
            if not stole:
                time.sleep(0.0002)

    run_threads(
        [partial(work, walker) for walker in walkers],
        stop=partial(setattr, job, "stopped", True),
        found=lambda: sum(len(each.collector) + len(each.pieces) for each in reporters),
        budget=effort.budget,
        progress=effort.progress,
    )
    return reporters
