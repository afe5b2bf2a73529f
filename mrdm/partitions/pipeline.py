"""The rounds of a merge as a tree of tasks, for any kind of workers."""

import time
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import partial
from operator import attrgetter, call
from typing import NamedTuple

from mrdm.errors import NeedsAnswers, warn
from mrdm.logic.language import Language
from mrdm.logic.relations import Relations
from mrdm.logic.threshold import Threshold
from mrdm.partitions.agreement import Named, combined, request_header, result_header
from mrdm.partitions.intersect import intersect
from mrdm.partitions.requests import answer_request, maximal_queries
from mrdm.runtime.memory import limited
from mrdm.runtime.workers.interface import Task, Workers
from mrdm.search.run import Effort, mine_relations
from mrdm.storage.header import Header
from mrdm.storage.queries import QuerySet
from mrdm.storage.stats import MergeStats

FAN_IN = 16
"""One task merges up to this many inputs. Wider is less work in all, but takes more memory.

`SiteCounter` has a bit for each, so 62 is the most.
"""

type Site = Callable[[Language | None], tuple[Relations, Language]]
"""Loads a partition where it is called, in the language given or else in its own."""


class Outcome(NamedTuple):
    queries: QuerySet
    stats: MergeStats = MergeStats()


type _Deferred = Callable[[], Outcome]


class Settings(NamedTuple):
    """`local` is the threshold at each site, and must be low enough to serve `threshold`."""

    local: Threshold
    threshold: Threshold
    mining: Effort
    merging: Effort


def mine_sites(
    sites: Sequence[tuple[str, Site]],
    settings: Settings,
    workers: Workers,
    key_counts: list[int] | None = None,
) -> Outcome:
    """No task holds the data of two sites, and the sites' own results stay on the workers.

    `key_counts` gets the number of keys at each site.
    """
    mined = [workers.submit(_mine, site, None, settings) for _, site in sites]
    headers = _headers(mined, workers)
    language = headers[0].language
    # Each site infers modes and cut points from its own data, unless it is given some.
    if stale := [at for at, own in enumerate(headers) if own.language != language]:
        for index in stale:
            if lost := {*headers[index].language.bias.modes} - {*language.bias.modes}:
                warn(
                    f"all sites take the modes of {sites[0][0]}, which lack {min(map(str, lost))} "
                    f"of {sites[index][0]}; give each site one mode file to choose them yourself"
                )
            mined[index] = workers.submit(_mine, sites[index][1], language, settings)
        headers = _headers(mined, workers)
    if key_counts is not None:
        key_counts[:] = [header.keys for header in headers]
    inputs = [Named(name, header) for (name, _), header in zip(sites, headers, strict=True)]
    try:
        header = result_header(inputs, settings.threshold)
        return _reduce(mined, header, settings.merging, workers.submit).result()
    except NeedsAnswers:
        asked = request_header(inputs, settings.threshold)
    # Sent by value: Dask would run every answer on the one worker that holds the request.
    request = _reduce(mined, asked, settings.merging, workers.submit).result()
    del mined
    answers = [workers.submit(_answer, site, request.queries, settings.mining) for _, site in sites]
    header = replace(asked, kind="result", request=None)
    merged = _reduce(answers, header, settings.merging, workers.submit).result()
    return merged._replace(stats=merged.stats.plus(request.stats))


def merge_here(inputs: Iterable[Callable[[], QuerySet]], header: Header, effort: Effort) -> Outcome:
    """Merge into a result or a request, as the header says, on the calling thread.

    An input is loaded only when its task is run, so few are in memory at once.
    """

    def loaded(load: Callable[[], QuerySet]) -> Outcome:
        return Outcome(load())

    def later(
        join: Callable[..., Outcome], effort: Effort, own: Header | None, *tasks: _Deferred
    ) -> _Deferred:
        return lambda: join(effort, own, *map(call, tasks))

    tasks: list[_Deferred] = [partial(loaded, load) for load in inputs]
    return _reduce(tasks, header, effort, later)()


def _reduce[T](level: Sequence[T], header: Header, effort: Effort, submit: Callable[..., T]) -> T:
    join = _request if header.kind == "request" else _merge
    while len(level) > FAN_IN:
        groups = [level[first : first + FAN_IN] for first in range(0, len(level), FAN_IN)]
        level = [submit(join, effort, None, *group) for group in groups]
    return submit(join, effort, header, *level)


def _headers(tasks: Sequence[Task[Outcome]], workers: Workers) -> list[Header]:
    pending = [workers.submit(attrgetter("queries.header"), task) for task in tasks]
    return [task.result() for task in pending]


def _mine(site: Site, language: Language | None, settings: Settings) -> Outcome:
    with limited(settings.mining.budget.gigabytes):
        relations, language = site(language)
    started = time.perf_counter()
    queries = mine_relations(relations, language, settings.local, settings.mining)
    return Outcome(queries, MergeStats(mining_seconds=time.perf_counter() - started))


def _answer(site: Site, request: QuerySet, effort: Effort) -> Outcome:
    with limited(effort.budget.gigabytes):
        relations, _ = site(request.header.language)
    started = time.perf_counter()
    queries = answer_request(relations, request, effort)
    return Outcome(queries, MergeStats(mining_seconds=time.perf_counter() - started))


def _merge(effort: Effort, header: Header | None, *inputs: Outcome) -> Outcome:
    started = time.perf_counter()
    sets = [each.queries for each in inputs]
    queries, pairs = intersect(sets, header or combined([each.header for each in sets]), effort)
    return _joined(queries, MergeStats(pairs, 0, time.perf_counter() - started), inputs)


def _request(effort: Effort, header: Header | None, *inputs: Outcome) -> Outcome:
    started = time.perf_counter()
    sets = [each.queries for each in inputs]
    queries = maximal_queries(sets, header or combined([each.header for each in sets]), effort)
    return _joined(queries, MergeStats(merging_seconds=time.perf_counter() - started), inputs)


def _joined(queries: QuerySet, stats: MergeStats, inputs: Sequence[Outcome]) -> Outcome:
    for each in inputs:
        stats = stats.plus(each.stats)
    return Outcome(queries, stats)
