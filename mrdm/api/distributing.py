"""Choose workers, and thresholds for each part, for a search over partitions."""

import math
from collections.abc import Iterator
from concurrent.futures import CancelledError, ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import partial
from pathlib import Path
from threading import Event
from typing import Any

from mrdm.api.loading import load, several
from mrdm.api.relay import Relay, relayed_warnings
from mrdm.api.result import Result
from mrdm.api.shape import Shape
from mrdm.api.sites import Sites
from mrdm.errors import MrdmError, SourceError
from mrdm.logic.language import Language
from mrdm.logic.relations import Relations
from mrdm.logic.threshold import DEFAULT_THRESHOLD, Threshold
from mrdm.partitions.pipeline import Plan, Site, mine_sites
from mrdm.partitions.splitting import split_relations
from mrdm.runtime.budget import cores
from mrdm.runtime.files import PathLike, check_not_input
from mrdm.runtime.workers import Cluster, open_workers
from mrdm.runtime.workers.cluster import stop_if_abandoned
from mrdm.runtime.workers.interface import Workers
from mrdm.search.run import Effort
from mrdm.storage.header import Header


class _OtherThreshold(Exception):
    """A site's files ask for the threshold `args[0]`, which is only known once they are read."""


@dataclass(frozen=True)
class _SiteReader:
    """Runs on a worker. A threshold that `is_given` by the user overrides those of the files."""

    options: dict[str, Any]
    shape: Shape
    output: Path | None
    threshold: Threshold
    is_given: bool = False

    def read(self, paths: list[Path], language: Language | None) -> tuple[Relations, Language]:
        with relayed_warnings(), _naming(paths[0]):
            database = load(*paths, **self.options)
            if self.output:
                check_not_input(self.output, database.files)
            asked = (
                None if self.is_given else Threshold.of(database.program.declared.min_support, None)
            )
            if asked not in (None, self.threshold):
                raise _OtherThreshold(asked)
            return (Shape(language=language) if language else self.shape).prepare(database)


@dataclass(frozen=True)
class Distributor:
    cluster: Cluster
    effort: Effort

    def mine_sites(self, sites: Sites, shape: Shape, threshold: Threshold | None) -> Result:
        """Without a cluster, each site is read in a process of its own."""
        options = sites.options | {
            name: list(map(_absolute, several(sites.options.get(name, ()))))
            for name in ("pos", "neg")
        }
        output = _absolute(sites.output) if sites.output else None
        reader = _SiteReader(options, shape, output, threshold or DEFAULT_THRESHOLD)
        if threshold:
            return self._mine_with(replace(reader, is_given=True), sites)
        try:
            return self._mine_with(reader, sites)
        except _OtherThreshold as first:
            asked = first.args[0]
        try:
            return self._mine_with(replace(reader, threshold=asked), sites)
        except _OtherThreshold:
            raise MrdmError(
                "the sites' files ask for different thresholds; give --min-support"
            ) from None

    def _mine_with(self, reader: _SiteReader, sites: Sites) -> Result:
        loaders: list[tuple[str, Site]] = [
            (str(paths[0]), partial(reader.read, list(map(_absolute, paths))))
            for paths in sites.paths
        ]
        threshold = reader.threshold
        local = threshold._replace(least=math.ceil(threshold.least / len(loaders)))
        with open_workers(min(self._jobs, len(loaders)), self.cluster) as workers:
            plan = self._plan(local, threshold, replace(self.effort, progress=None), workers)
            inputs = [_absolute(path) for paths in sites.paths for path in paths]
            return Result(*mine_sites(loaders, plan, Relay(workers)), inputs)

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
        return Result(replace(queries, header=header), stats, relations.files)

    @property
    def _jobs(self) -> int:
        return self.effort.jobs or cores()

    def _plan(
        self, local: Threshold, threshold: Threshold, effort: Effort, workers: Workers
    ) -> Plan:
        """A cluster runs a task on each of its threads. Here, the last merge has all the cores."""
        if self.cluster:
            effort = replace(effort, jobs=effort.jobs or 1, progress=stop_if_abandoned)
            return Plan(local, threshold, effort, effort)
        mining = replace(effort, jobs=max(1, self._jobs // workers.count))
        return Plan(local, threshold, mining, effort)

    def _tick(self, ended: Event, found: int) -> None:
        """Ctrl-C reaches only the main thread, so the searches on the others ask here."""
        if ended.is_set():
            raise CancelledError
        if self.effort.progress:
            self.effort.progress(found)


@contextmanager
def _naming(site: Path) -> Iterator[None]:
    try:
        yield
    except MrdmError as error:
        if isinstance(error, SourceError) or str(site) in str(error):
            raise
        raise type(error)(f"in the site {site}, which is read alone: {error}") from None


def _absolute(path: PathLike) -> Path:
    """A worker may have another working folder."""
    return Path(path).absolute()


def _given(relations: Relations, language: Language, _: object) -> tuple[Relations, Language]:
    return relations, language
