"""Choose workers, and thresholds for each part, for a search over partitions."""

import math
from collections.abc import Iterator
from concurrent.futures import CancelledError, ThreadPoolExecutor
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import partial
from itertools import chain
from pathlib import Path, PurePath
from threading import Event
from typing import Any

from mrdm.api.agreeing import Proposal, agree_on_language, agree_on_schema
from mrdm.api.database import Database
from mrdm.api.loading import load, read, several
from mrdm.api.relay import Relay, relayed_warnings
from mrdm.api.result import Result
from mrdm.api.shape import Shape
from mrdm.api.sites import Sites
from mrdm.errors import MrdmError, SourceError
from mrdm.grounding.thresholds import read_definition
from mrdm.logic.language import Language
from mrdm.logic.relations import Relations
from mrdm.logic.schema import Schema
from mrdm.logic.threshold import DEFAULT_THRESHOLD, Threshold, default_threshold
from mrdm.partitions.pipeline import Settings, Site, mine_sites
from mrdm.partitions.splitting import split_relations
from mrdm.readers.tables.reports import unused_columns
from mrdm.readers.tables.schemas import sheets_of, survey
from mrdm.runtime.budget import cores
from mrdm.runtime.files import PathLike, check_not_input
from mrdm.runtime.urls import is_url, without_secrets
from mrdm.runtime.workers import Cluster, open_workers
from mrdm.runtime.workers.cluster import stop_if_abandoned
from mrdm.runtime.workers.interface import Workers
from mrdm.search.run import Effort
from mrdm.storage.header import Header
from mrdm.tables.summary import Summary


class _OtherThreshold(Exception):
    """A site's files ask for the threshold `args[0]`, which is only known once they are read."""


class _NeedsAgreement(Exception):
    """A site would take its schema, modes or cut points from its own data alone."""


@dataclass(frozen=True)
class _SiteReader:
    """Runs on a worker. A threshold that `is_given` by the user overrides those of the files."""

    options: dict[str, Any]
    shape: Shape
    output: PathLike | None
    threshold: Threshold
    is_given: bool = False

    def read(self, paths: list[PathLike], language: Language | None) -> tuple[Relations, Language]:
        language = language or self.shape.language
        with relayed_warnings(), _naming(paths[0]):
            database = self._load(paths, language.bias.schema if language else None)
            if self.output:
                check_not_input(self.output, database.files)
            asked = (
                None if self.is_given else Threshold.of(database.program.declared.min_support, None)
            )
            if asked not in (None, self.threshold):
                raise _OtherThreshold(asked)
            prepared = (Shape(language=language) if language else self.shape).prepare(database)
            declared = database.program.declared
            if not language and (
                database.program.sheets or declared.is_inferred or declared.spreads
            ):
                raise _NeedsAgreement
            return prepared

    def survey(self, paths: list[PathLike]) -> tuple[Summary, Schema] | None:
        with relayed_warnings(), _naming(paths[0]):
            program = read(*paths, **self.options)
            return survey(sheets_of(program), program, of_site=True) if program.sheets else None

    def propose(
        self, paths: list[PathLike], schema: Schema | None
    ) -> tuple[Proposal, tuple[str, ...]]:
        """What the site would choose under this schema, and its notes on the files."""
        with relayed_warnings(), _naming(paths[0]):
            database = self._load(paths, schema)
            relations, language = self.shape.prepare(database)
            return Proposal.of(database, len(relations.keys), language), (
                *database.program.log.notes,
            )

    def _load(self, paths: list[PathLike], schema: Schema | None) -> Database:
        options: dict[str, Any] = {**self.options, "schema": schema} if schema else self.options
        return load(*paths, **options)


@dataclass(frozen=True)
class Distributor:
    cluster: Cluster
    effort: Effort

    def mine_sites(self, sites: Sites, shape: Shape, threshold: Threshold | None) -> Result:
        """Without a cluster, each site is read in a process of its own."""
        options: dict[str, Any] = sites.options | {
            name: list(map(_absolute, several(sites.options.get(name, ()))))
            for name in ("pos", "neg")
        }
        if isinstance(options.get("schema"), str | PurePath):
            options["schema"] = _absolute(options["schema"])
        output = _absolute(sites.output) if sites.output else None
        reader = _SiteReader(options, shape, output, threshold or DEFAULT_THRESHOLD)
        if threshold:
            return self._mine_with(replace(reader, is_given=True), sites)
        try:
            result = self._mine_with(reader, sites)
        except _OtherThreshold as first:
            asked = first.args[0]
        else:
            # The size of each class is known only now.
            if (asked := default_threshold(result.classes)) == DEFAULT_THRESHOLD:
                return result
            reader = replace(reader, is_given=True)
        try:
            return self._mine_with(replace(reader, threshold=asked), sites)
        except _OtherThreshold:
            raise MrdmError(
                "the sites' files ask for different thresholds; give --min-support"
            ) from None

    def _mine_with(self, reader: _SiteReader, sites: Sites) -> Result:
        paths = [list(map(_absolute, own)) for own in sites.paths]
        threshold = reader.threshold
        local = threshold._replace(least=math.ceil(threshold.least / len(paths)))
        with open_workers(min(self._jobs, len(paths)), self.cluster) as workers:
            settings = self._settings(
                local, threshold, replace(self.effort, progress=None), workers
            )
            relay = Relay(workers)

            def mined(reader: _SiteReader) -> Result:
                loaders: list[tuple[str, Site]] = [
                    (without_secrets(given[0]), partial(reader.read, own))
                    for given, own in zip(sites.paths, paths, strict=True)
                ]
                counts: list[int] = []
                outcome = mine_sites(loaders, settings, relay, counts)
                note = (
                    "Each site's keys count separately, even where they have the same name: "
                    + " + ".join(f"{count:,}" for count in counts)
                )
                sites.notes += [note] * (len(counts) > 1 and note not in sites.notes)
                return Result(*outcome, [one for one in chain(*paths) if not is_url(one)])

            if reader.shape.language or not (
                reader.options.get("key") or reader.options.get("schema")
            ):
                with suppress(_NeedsAgreement):
                    return mined(reader)
            language = _agree(reader, paths, relay, sites.notes)
            return mined(replace(reader, shape=Shape(language=language)))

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
                settings = self._settings(local, threshold, effort, workers)
                queries, stats = mine_sites(loaders, settings, workers)
            finally:
                ended.set()
        return Result(replace(queries, header=header), stats, relations.files)

    @property
    def _jobs(self) -> int:
        return self.effort.jobs or cores()

    def _settings(
        self, local: Threshold, threshold: Threshold, effort: Effort, workers: Workers
    ) -> Settings:
        """A cluster runs a task on each of its threads. Here, the last merge has all the cores."""
        if self.cluster:
            effort = replace(effort, jobs=effort.jobs or 1, progress=stop_if_abandoned)
            return Settings(local, threshold, effort, effort)
        mining = replace(effort, jobs=max(1, self._jobs // workers.count))
        return Settings(local, threshold, mining, effort)

    def _tick(self, ended: Event, found: int) -> None:
        """Ctrl-C reaches only the main thread, so the searches on the others ask here."""
        if ended.is_set():
            raise CancelledError
        if self.effort.progress:
            self.effort.progress(found)


def _agree(
    reader: _SiteReader, sites: list[list[PathLike]], workers: Workers, notes: list[str]
) -> Language:
    """Two rounds of summaries: one of the columns, and one of the modes under their schema."""
    tasks = [workers.submit(reader.survey, paths) for paths in sites]
    surveys = [found for task in tasks if (found := task.result())]
    schema = agree_on_schema(surveys) if surveys else None
    asked = [workers.submit(reader.propose, paths, schema) for paths in sites]
    proposals, said = zip(*(task.result() for task in asked), strict=True)
    language = agree_on_language(proposals)
    notes[:] = dict.fromkeys(chain(*said))
    if schema:
        bias = language.bias
        used = {mode.predicate for mode in bias.modes}
        used |= {read_definition(text)[0].source for text in bias.definitions}
        notes += filter(None, [unused_columns(schema, used)])
    return language


@contextmanager
def _naming(source: PathLike) -> Iterator[None]:
    site = without_secrets(source)
    try:
        yield
    except MrdmError as error:
        if isinstance(error, SourceError) or site in str(error):
            raise
        raise type(error)(f"in the site {site}, which is read alone: {error.with_flags}") from None


def _absolute(path: PathLike) -> PathLike:
    """A worker may have another working folder."""
    return path if is_url(path) else Path(path).absolute()


def _given(relations: Relations, language: Language, _: object) -> tuple[Relations, Language]:
    return relations, language
