"""`mrdm merge`."""

import time
from typing import Any

import click

import mrdm
from mrdm.cli.options import effort_options, stats_option, threshold_options
from mrdm.cli.progress import show_progress
from mrdm.cli.summary import finish
from mrdm.errors import NeedsAnswers
from mrdm.files import check_output

NEEDS_ANSWERS = 3


@click.command(short_help="Merge the results of several sites, exactly.")
@click.argument("inputs", nargs=-1, required=True, metavar="RESULT...")
@threshold_options("the sites' own")
@click.option("-o", "--output", metavar="FILE", help="Write the merged result.")
@click.option("--request", metavar="FILE", help="Write the request, if the sites must answer one.")
@stats_option
@effort_options
def command(
    inputs: tuple[str, ...], output: str | None, request: str | None, stats: bool, **options: Any
) -> None:
    """Merge the sites' results, or their answers, into the closed queries of all their data.

    Results that were mined above count 1 need a second round. Then no result is written, the exit
    status is 3, and --request writes what each site passes to `mrdm answer`.
    """
    started = time.perf_counter()
    for path in filter(None, (output, request)):
        check_output(path, inputs)
    try:
        with show_progress("queries") as progress:
            result = mrdm.merge(inputs, progress=progress, **options)
    except NeedsAnswers as cause:
        click.echo(f"No result yet: {cause}.", err=True)
        if request:
            with show_progress("queries") as progress:
                mrdm.request(inputs, progress=progress, **options).save(request)
        first = f"Wrote {request}." if request else "Run this command again with --request FILE."
        click.echo(
            f"{first} Then each site runs\n"
            f"    mrdm answer DATA... --request {request or 'FILE'} -o ANSWER\n"
            "and `mrdm merge ANSWER...` gives the exact result.",
            err=True,
        )
        raise click.exceptions.Exit(NEEDS_ANSWERS) from None
    finish(result, output, time.perf_counter() - started, stats=stats)
    if request:
        click.echo(f"The result is exact already, so {request} was not written.", err=True)
