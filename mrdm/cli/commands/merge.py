"""`mrdm merge`."""

import time
from pathlib import Path
from typing import Any

import click

import mrdm
from mrdm.cli.options import effort_options, output_option, stats_option, threshold_options
from mrdm.cli.progress import show_progress
from mrdm.cli.summary import finish
from mrdm.errors import MrdmError, NeedsAnswers
from mrdm.runtime.files import check_json_name, check_not_input

NEEDS_ANSWERS = 3


@click.command(short_help="Merge the results of several sites, exactly.")
@click.argument("inputs", nargs=-1, required=True, metavar="RESULT...")
@threshold_options("the sites' own")
@output_option("Write the merged result.")
@output_option("Write the request, if the sites must answer one.", "--request")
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
    if output and request and Path(output).resolve() == Path(request).resolve():
        raise MrdmError(f"--request and -o both name {output}; choose another name for one")
    for path in filter(None, (output, request)):
        check_not_input(path, inputs)
        check_json_name(path)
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
