"""`mrdm verify`."""

import click

import mrdm
from mrdm.cli.data import Data, data_argument
from mrdm.cli.options import jobs_option
from mrdm.cli.progress import show_progress
from mrdm.runtime.wording import counted

_MOST_SHOWN = 50


@click.command(short_help="Recheck a result with SWI-Prolog.")
@click.option("--result", required=True, metavar="FILE", help="From `mrdm mine` or `discover`.")
@click.option("--sample", type=int, metavar="N", help="Check only N queries, picked at random.")
@jobs_option
@data_argument
def command(data: Data, result: str, sample: int | None, jobs: int | None) -> None:
    """Have SWI-Prolog recheck the count and the closedness of each query of a result on DATA.

    The exit status is 1 if anything differs.
    """
    found = mrdm.read_result(result)
    with show_progress("checked") as progress:
        report = mrdm.verify(data.load(result), found, sample=sample, jobs=jobs, progress=progress)
    for difference in report.differences[:_MOST_SHOWN]:
        click.echo(difference)
    checked = f"Checked {report.checked:,} of {counted(len(found), 'query')}"
    if report.differences:
        click.echo(f"{checked}: {len(report.differences):,} differences")
        raise click.exceptions.Exit(1)
    closed = "" if found.language.max_literals else "all are closed, and "
    click.echo(f"{checked}: {closed}all counts agree")
