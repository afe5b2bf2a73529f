"""`verify`."""

import random
from collections.abc import Iterator
from dataclasses import dataclass

from mrdm.api.database import Database
from mrdm.api.deriving import needed_language
from mrdm.api.result import Query, Result, read_result
from mrdm.engine.queries import Check
from mrdm.errors import MrdmError
from mrdm.runtime.budget import cores
from mrdm.runtime.files import PathLike
from mrdm.runtime.threads import Progress


@dataclass(frozen=True)
class Verification:
    """How many queries Prolog checked, and one line for each difference that it found."""

    checked: int
    differences: tuple[str, ...]

    def __bool__(self) -> bool:
        return not self.differences


def verify(
    database: Database,
    result: Result | PathLike,
    *,
    sample: int | None = None,
    jobs: int | None = None,
    progress: Progress | None = None,
) -> Verification:
    """Have SWI-Prolog recheck the counts and closedness of each query, or of a fixed sample.

    It runs the rules anew, from their clauses. It checks the queries that are there, not that none
    is missing.
    """
    if sample is not None and sample < 1:
        raise MrdmError(f"--sample must be at least 1, not {sample}")
    result = result if isinstance(result, Result) else read_result(result)
    engine = database.checker(needed_language(result.queries))
    relations = engine.relations
    if result.classes and len(relations.keys) and not relations.classes:
        raise MrdmError("the result has classes and the data has none; give --class as for mining")
    differences = []
    if len(relations.keys) != result.keys:
        differences.append(
            f"the result is of {result.keys} keys; the data has {len(relations.keys)}"
        )
    indexes = list(range(len(result)))
    if sample is not None and sample < len(result):
        indexes = sorted(random.Random(0).sample(indexes, sample))
    queries = result.queries
    typed = ((queries.literals_of(index), queries.types_of(index)) for index in indexes)
    checks = engine.check(typed, distinct=result.language.distinct, jobs=jobs or cores())
    for done, (index, check) in enumerate(zip(indexes, checks, strict=True), 1):
        query = result[index]
        found = _differences(query, check, relations.classes, result)
        differences += [f"{query}: {difference}" for difference in found]
        if progress:
            progress(done)
    return Verification(len(indexes), tuple(differences))


def _differences(
    query: Query, check: Check, classes: tuple[str, ...], result: Result
) -> Iterator[str]:
    ours = {name: count for name, count in query.classes.items() if count}
    theirs = {name: n for name, n in zip(classes, check.class_counts, strict=False) if n}
    is_finding, min_count = result.language.max_literals is not None, result.min_count
    if check.count != query.count:
        yield f"the count is {query.count}, and Prolog finds {check.count}"
    elif ours != theirs and (result.classes or not is_finding):
        yield f"the classes are {ours}, and Prolog finds {theirs}"
    elif query.count < min_count:
        yield f"the count {query.count} is below the threshold {min_count}"
    if check.added and not is_finding:
        yield f"not closed, since all its answers also have {', '.join(map(str, check.added))}"
