"""Findings as a file: a result's lines, with the target in the header and figures on each line."""

import json
import math
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from mrdm.errors import Place, SourceError
from mrdm.logic.targets import DIRECTIONS, Aim
from mrdm.runtime.files import PathLike
from mrdm.storage.queries import QuerySet
from mrdm.storage.reader import open_text
from mrdm.storage.writer import write_queries


class Figures(NamedTuple):
    """The target's mean and standard deviation among a finding's keys, and its significance."""

    mean: float
    deviation: float
    p: float
    adjusted_p: float | None


class FindingSet(NamedTuple):
    queries: QuerySet
    aim: Aim
    figures: Sequence[Figures]


def write_findings(findings: FindingSet, path: PathLike) -> None:
    lines = [{"rank": rank, **own._asdict()} for rank, own in enumerate(findings.figures, 1)]
    write_queries(findings.queries, path, [{"target": findings.aim._asdict()}, *lines])


def read_findings(queries: QuerySet, path: PathLike) -> FindingSet:
    """Add what else the file says to the `queries` that were read from it."""
    with open_text(path) as file:
        (_, header), *lines = [
            (number, json.loads(line)) for number, line in enumerate(file, 1) if not line.isspace()
        ]
    number, figures, ranks = 1, [], []
    try:
        aim = _aim(header["target"], queries)
        for number, fields in lines:  # noqa: B007
            ranks.append(_number(fields["rank"]))
            adjusted = fields["adjusted_p"]
            figures.append(
                Figures(
                    _mean(fields, aim.classes),
                    _number(fields["deviation"], 0),
                    _number(fields["p"], 0, 1),
                    None if adjusted is None else _number(adjusted, 0, 1),
                )
            )
    except (LookupError, TypeError, ValueError, OverflowError) as error:
        message = f"the target or the figures are damaged: {error}"
        raise SourceError(message, Place(str(path), number)) from error
    order = np.argsort(ranks, kind="stable")
    return FindingSet(queries.take(order), aim, [figures[line] for line in order])


def _mean(fields: dict[str, Any], classes: tuple[str, ...]) -> float:
    """With classes, the mean is a rate."""
    return _number(fields["mean"], 0, 1) if classes else _number(fields["mean"])


def _aim(fields: dict[str, Any], queries: QuerySet) -> Aim:
    classes = tuple(fields["classes"])
    aim = Aim(classes, fields["direction"], _mean(fields, classes))
    is_known = set(aim.classes) <= queries.header.classes.keys()
    if not is_known or aim.direction not in ((None,) if aim.classes else DIRECTIONS):
        raise ValueError("it is neither some of the classes nor high or low")
    return aim


def _number(value: object, least: float = -math.inf, most: float = math.inf) -> float:
    if not isinstance(value, int | float) or not math.isfinite(value) or not least <= value <= most:
        raise ValueError(f"{value!r:.40} is out of range")
    return float(value)
