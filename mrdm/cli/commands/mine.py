"""`mrdm mine`."""

import time
from typing import Any

import click

import mrdm
from mrdm.cli.data import Data, data_argument
from mrdm.cli.messages import say
from mrdm.cli.options import (
    effort_options,
    language_options,
    output_option,
    stats_option,
    threshold_options,
)
from mrdm.cli.progress import show_progress
from mrdm.cli.summary import finish
from mrdm.errors import MrdmError
from mrdm.runtime.files import check_json_name, check_not_input


@click.command(short_help="Find the closed frequent queries of a database.")
@threshold_options("10%")
@language_options("4")
@click.option(
    "--full-language", is_flag=True, help="Of tables, also use counts, totals and absences."
)
@output_option("Write all the queries, as JSON Lines.")
@click.option("--partitions", type=int, metavar="N", help="Split, mine each part, and merge.")
@click.option("--sites", is_flag=True, help="Each DATA is a site, which is read and mined alone.")
@click.option("--cluster", "executor", metavar="ADDRESS", help="Run on this Dask scheduler.")
@stats_option
@effort_options
@data_argument
def command(data: Data, output: str | None, sites: bool, stats: bool, **options: Any) -> None:
    """Find every closed frequent query of DATA, which is any mix of files and folders.

    \b
    mrdm examples
    mrdm mine examples/mutagenesis
    mrdm mine facts.pl modes.pl --min-support 5% --max-vars 5 -o result.jsonl
    """
    started = time.perf_counter()
    if stats and not (sites or options["partitions"] or options["executor"]):
        raise MrdmError("--stats describes a merge; add --partitions N or --sites")
    inputs = [*data.paths, *filter(None, [options["language"]])]
    if output:
        check_not_input(output, inputs)
    with show_progress("queries") as progress:
        source: mrdm.Database | mrdm.Sites
        if sites:
            source = mrdm.Sites(data.paths, output=output, **data.options)
        else:
            source = data.load(options["language"])
            if output:
                check_not_input(output, source.files)
        if output:
            check_json_name(output)
        result = mrdm.mine(source, progress=progress, **options)
    for note in source.notes if sites else ():
        say(note)
    finish(result, output, time.perf_counter() - started, stats=stats)
