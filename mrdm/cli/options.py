"""Options that several commands share."""

import sys
import time
from collections.abc import Callable
from contextlib import redirect_stdout
from functools import reduce
from typing import Any

import click

from mrdm.runtime.budget import MAX_QUERIES
from mrdm.runtime.files import check_output, is_stdout
from mrdm.runtime.memory import limited

type Decorator = Callable[[Callable[..., Any]], Callable[..., Any]]


def _together(*options: Decorator) -> Decorator:
    return lambda command: reduce(lambda inner, option: option(inner), reversed(options), command)


def output_option(text: str, *flags: str, required: bool = False) -> Decorator:
    """`-o FILE`, or `flags`. A file that cannot be written is refused before anything is read."""
    flags = flags or ("-o", "--output")
    return click.option(*flags, required=required, metavar="FILE", callback=_claim, help=text)


def _claim(ctx: click.Context, _: click.Parameter, path: str | None) -> str | None:
    if path == "":
        raise click.BadParameter("the name is empty")
    if path is not None:
        check_output(path)
        if is_stdout(path):  # a table would spoil the file
            ctx.with_resource(redirect_stdout(sys.stderr))
    return path


def threshold_options(default: str) -> Decorator:
    return _together(
        click.option(
            "--min-support",
            metavar="SHARE",
            help=f"The share of the keys that a query must cover: 10% or 0.1. [default: {default}]",
        ),
        click.option(
            "--min-count", type=int, metavar="N", help="The number of keys that it must cover."
        ),
    )


def language_options(max_vars: str) -> Decorator:
    return _together(
        click.option(
            "--max-vars",
            type=int,
            metavar="N",
            help=f"The most variables, the key's too. [default: {max_vars}]",
        ),
        click.option(
            "--distinct/--no-distinct",
            default=None,
            help="Variables of one type take different values. [default: for graphs]",
        ),
        click.option(
            "--connected/--no-connected",
            default=None,
            help="The non-key variables hang together. [default: for graphs]",
        ),
        click.option(
            "--language", metavar="RESULT", help="Take the modes and options from a result."
        ),
    )


def target_option(text: str) -> Decorator:
    return click.option("--target", metavar="CLASS[,CLASS]", help=text)


def time_limit_option(text: str, default: float | None = None) -> Decorator:
    seconds = click.FloatRange(0, min_open=True)
    return click.option(
        "--time-limit", type=seconds, default=default, show_default=True, metavar="S", help=text
    )


def time_left(limit: float, started: float) -> float:
    """What loading has left of a limit, less a moment for starting and for writing the answer."""
    return max(limit - (time.monotonic() - started) - min(0.3, limit / 10), 0.001)


def _limit_memory(ctx: click.Context, _: click.Parameter, gigabytes: float | None) -> float | None:
    ctx.with_resource(limited(gigabytes))
    return gigabytes


max_memory_option = click.option(
    "--max-memory",
    type=click.FloatRange(0, min_open=True),
    metavar="GIB",
    callback=_limit_memory,
    help="Stop if loading, rules or the search need more. [default: 3/4 of what is free]",
)

jobs_option = click.option(
    "-j",
    "--jobs",
    type=click.IntRange(1),
    metavar="N",
    help="Threads. [default: one for each core]",
)

effort_options = _together(
    jobs_option,
    click.option(
        "--max-queries",
        type=click.IntRange(1),
        default=MAX_QUERIES,
        show_default=True,
        metavar="N",
        help="Stop a search that finds more queries than this.",
    ),
    max_memory_option,
    time_limit_option("Stop a search that takes longer."),
)

stats_option = click.option(
    "--stats", is_flag=True, help="Show how many pairs of queries the merge did not have to meet."
)
