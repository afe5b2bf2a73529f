"""Choose workers, and thresholds for each part, for a search over partitions."""

import math
from concurrent.futures import CancelledError, ThreadPoolExecutor
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import partial
from pathlib import Path
from threading import Event

from mrdm.api.sites import Shape, Sites, load_site
from mrdm.budget import cores
from mrdm.executors import Cluster, Workers, open_workers
from mrdm.logic.language import Language
from mrdm.logic.threshold import Threshold
from mrdm.miner.search import Effort
from mrdm.partitions.pipeline import Plan, Site, mine_sites
from mrdm.partitions.splitting import split_relations
from mrdm.relations import Relations
from mrdm.result import Result
from mrdm.results.header import Header


@dataclass(frozen=True)
class Distributor:
    cluster: Cluster
    effort: Effort

    def mine_sites(self, sites: Sites, shape: Shape, threshold: Threshold) -> Result:
        """Without a cluster, each site is read in a process of its own."""
        loaders: list[tuple[str, Site]] = []
        for paths in sites.paths:
            absolute = [Path(path).absolute() for path in paths]
            loaders.append((str(paths[0]), partial(load_site, absolute, sites.options, shape)))
        local = threshold._replace(least=math.ceil(threshold.least / len(loaders)))
        with open_workers(min(self._jobs, len(loaders)), self.cluster) as workers:
            effort = replace(self.effort, progress=None)
            return Result(
                *mine_sites(loaders, self._plan(local, threshold, effort, workers), workers)
            )

    def mine_parts(
        self, relations: Relations, language: Language, threshold: Threshold, parts: int | None
    ) -> Result:
        """Without a cluster, the parts are mined on threads, which share the loaded data."""
        header = Header.of(relations, language, threshold)
        local = Threshold(Fraction(header.min_count, max(1, header.keys)))
        ended = Event()
        effort = replace(self.effort, progress=None if self.cluster else partial(self._tick, ended))
        with (
            ThreadPoolExecutor(self._jobs) as threads,
            open_workers(self._jobs, self.cluster or threads) as workers,
        ):
            try:
                cut = split_relations(relations, parts or workers.count, language.max_vars)
                loaders: list[tuple[str, Site]] = [
                    (f"part {number}", partial(_given, part.relations, language))
                    for number, part in enumerate(cut, 1)
                ]
                plan = self._plan(local, threshold, effort, workers)
                queries, stats = mine_sites(loaders, plan, workers)
            finally:
                ended.set()
        return Result(replace(queries, header=header), stats)

    @property
    def _jobs(self) -> int:
        return self.effort.jobs or cores()

    def _plan(
        self, local: Threshold, threshold: Threshold, effort: Effort, workers: Workers
    ) -> Plan:
        """A cluster runs a task on each of its threads. Here, the last merge has all the cores."""
        if self.cluster:
            effort = replace(effort, jobs=effort.jobs or 1)
            return Plan(local, threshold, effort, effort)
        mining = replace(effort, jobs=max(1, self._jobs // workers.count))
        return Plan(local, threshold, mining, effort)

    def _tick(self, ended: Event, found: int) -> None:
        """Ctrl-C reaches only the main thread, so the searches on the others ask here."""
        if ended.is_set():
            raise CancelledError
        if self.effort.progress:
            self.effort.progress(found)


def _given(relations: Relations, language: Language, _: object) -> tuple[Relations, Language]:
    return relations, language
