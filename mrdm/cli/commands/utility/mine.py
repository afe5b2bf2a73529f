"""`mrdm utility mine`."""

from functools import partial
from typing import Any

import click

import synthesis
from mrdm.cli.commands.utility import options
from mrdm.cli.commands.utility.display import Display, is_csv, save
from mrdm.runtime.wording import counted
lazy from mrdm.runtime.workers import open_workers


@click.command(short_help="Find the itemsets that earn most, exactly.")
@click.option(
    "--min-utility", metavar="N|P%", help="An amount, or a share of all positive utility."
)
@click.option("--top-k", type=options.COUNT, metavar="K", help="The K best itemsets, with ties.")
@options.count("--min-count", "Only itemsets in at least N transactions.", 1)
@click.option("--closed", is_flag=True, help="Only itemsets that no larger one always comes with.")
@click.option("--exclude", metavar="ITEM", multiple=True, help="Leave ITEM out. Repeatable.")
@click.option("--containing", metavar="ITEM", multiple=True, help="Only with ITEM. Repeatable.")
@options.count("--min-size", "Only itemsets of at least N items.", 1)
@options.output
@options.show
@click.option("--cluster", metavar="ADDRESS", help="Run the sources on this Dask scheduler.")
@options.mining
def mine(output: str | None, show: int, cluster: str | None, **rest: Any) -> None:
    """Find the itemsets that earn most, exactly.

    A FILE is in SPMF's utility format, or a .csv or .tsv table with one row for each sold item.
    Several FILEs are separate sources: the result is that of their pooled data, although only sums
    leave each. The output is a table if it is named .csv, and SPMF's lines if .txt.
    """
    job = options.Mining(rest)
    job.check_outputs(output)
    write = synthesis.write_csv if output and is_csv(output) else synthesis.write_spmf
    display = Display(show, job.names, job.layout.encoding)
    job.describe()
    run = partial(synthesis.mine, job.files, names=display.names, **job.keywords)
    if cluster is None and len(job.tables) > 1:
        with open_workers(rest["jobs"]) as processes:  # threads would read tables one at a time
            itemsets = run(executor=processes)
    else:
        itemsets = run(executor=cluster)
    click.echo(counted(len(itemsets), "itemset"), err=True)
    if output:
        save(output, partial(write, itemsets))
    display.itemsets(itemsets)
