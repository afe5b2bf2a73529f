"""`mrdm utility mine`."""

from functools import partial
from typing import Any

import click

import synthesis
from mrdm.cli.commands.utility import options
from mrdm.cli.commands.utility.display import Display, is_csv, save
from mrdm.runtime.wording import counted


@click.command(short_help="Find the itemsets that earn most, exactly.")
@click.option(
    "--min-utility", metavar="N|P%", help="An amount, or a share of all positive utility."
)
@click.option("--top-k", type=options.COUNT, metavar="K", help="The K best itemsets, with ties.")
@options.output
@options.show
@click.option("--cluster", metavar="ADDRESS", help="Run the sources on this Dask scheduler.")
@options.mining
def mine(
    min_utility: str | None,
    top_k: int | None,
    output: str | None,
    show: int,
    cluster: str | None,
    **rest: Any,
) -> None:
    """Find the itemsets that earn most, exactly.

    A FILE is in SPMF's utility format, or a .csv or .tsv table with one row for each sold item.
    Several FILEs are separate sources: the result is that of their pooled data, although only sums
    leave each. The output is a table if it is named .csv, and SPMF's lines if .txt.
    """
    if (min_utility is None) == (top_k is None):
        raise click.UsageError("give either --min-utility or --top-k")
    job = options.Mining(**rest)
    job.check_outputs(output)
    write = synthesis.write_csv if output and is_csv(output) else synthesis.write_spmf
    display = Display(show, job.names)
    run = partial(synthesis.mine, job.files, min_utility=min_utility, top_k=top_k, **job.keywords())
    if cluster is None and len(job.files) == 1:
        itemsets = run()
    else:
        from mrdm.runtime.workers import open_workers

        with open_workers(job.jobs, cluster) as workers:
            itemsets = run(executor=workers.pinned(len(job.files)))
    click.echo(counted(len(itemsets), "itemset"), err=True)
    if output:
        save(output, partial(write, itemsets.with_names(display.names)))
    display.itemsets(itemsets)
