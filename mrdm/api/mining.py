"""`mine`."""

from dataclasses import replace
from typing import Unpack

from mrdm.api.database import Database
from mrdm.api.diagnosis import explain_empty
from mrdm.api.effort import EffortOptions, effort_of, within_memory
from mrdm.api.result import Result
from mrdm.api.shape import Shape, language_of
from mrdm.api.sites import Sites
from mrdm.api.sizing import may_outgrow, smaller_result
from mrdm.errors import MrdmError, warn
from mrdm.logic.threshold import Share, Threshold, default_threshold
from mrdm.runtime.files import PathLike
from mrdm.search.run import mine_relations
lazy from mrdm.api.distributing import Distributor
lazy from mrdm.runtime.workers import Cluster


@within_memory
def mine(
    data: Database | Sites,
    *,
    min_support: Share | None = None,
    min_count: int | None = None,
    max_vars: int | None = None,
    distinct: bool | None = None,
    connected: bool | None = None,
    language: Result | PathLike | None = None,
    full_language: bool = False,
    partitions: int | None = None,
    executor: Cluster = None,
    **effort: Unpack[EffortOptions],
) -> Result:
    """Every closed query that covers a share `min_support` of the keys, or `min_count` of them.

    The defaults are 10% and `max_vars=4`, which counts the key's variables too. With `distinct`,
    variables of one type take different values; with `connected`, the non-key variables hang
    together. Some formats, such as graphs, bring their own defaults for those three options.
    Richly linked tables get fewer variables, with a warning, where 4 would pass `max_queries`.
    `language` takes them, and the modes, from another result. With `full_language`, tables get the
    counts, totals, absences and thresholds in both directions that `discover` has.

    With `partitions`, or with `Sites`, each part is mined alone and the results are merged, on
    `executor` if given: a Dask client, a scheduler's address, or any `Executor`. The queries are
    the same either way.

    >>> import mrdm
    >>> result = mine(mrdm.load(mrdm.example("family")), min_count=1, max_vars=2)
    >>> print(result[-1], "covers", result[-1].count)
    customer(A), buys(A,cake), parent(A,B), female(B) covers 2
    """
    threshold = Threshold.of(min_support, min_count)
    shape, how = Shape(max_vars, distinct, connected, language_of(language)), effort_of(**effort)
    if full_language:
        shape = shape.with_full_language(data)
    if isinstance(data, Sites):
        if partitions is not None:
            raise MrdmError("sites are partitions already; leave out --partitions")
        return Distributor(executor, how).mine_sites(data, shape, threshold)
    if not isinstance(data, Database):
        raise TypeError(f"mine takes what mrdm.load returns, not a {type(data).__name__}")
    if partitions is not None and partitions < 1:
        raise MrdmError(f"--partitions must be at least 1, not {partitions}")
    relations, chosen = shape.prepare(data)
    threshold = threshold or Threshold.of(data.program.declared.min_support, None)
    threshold = threshold or default_threshold(relations.class_sizes)
    if len(relations.classes) > max(20, len(relations.keys) // 2):
        warn(
            f"the {len(relations.keys):,} keys have {len(relations.classes):,} different classes. "
            "A class is one of a few labels; for a measurement, use `mrdm discover`"
        )
    if len(relations.classes) > 1:
        advice = f"For the few queries that mark a class, use `mrdm discover`. {how.budget.advice}"
        how = replace(how, budget=replace(how.budget, advice=advice))
    found = None
    if max_vars is None and shape.language is None and may_outgrow(data):
        found = smaller_result(relations, chosen, threshold, how)
        chosen = found.header.language if found else chosen
    if partitions is None and executor is None:
        found = found or mine_relations(relations, chosen, threshold, how)
        result = Result(found, inputs=relations.files)
    else:
        result = Distributor(executor, how).mine_parts(relations, chosen, threshold, partitions)
    if len(result) <= 1 and not len(result.queries.members):
        warn(explain_empty(relations, result.queries.header, data.program.declared.spare_modes))
    return result
