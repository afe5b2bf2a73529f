"""`mrdm answer`."""

from typing import Any

import click

import mrdm
from mrdm.cli.data import Data, data_argument
from mrdm.cli.options import effort_options, output_option
from mrdm.cli.progress import show_progress
from mrdm.runtime.files import check_json_name, check_not_input
from mrdm.runtime.wording import counted


@click.command(short_help="Answer the request of a merge from one site's data.")
@click.option("--request", required=True, metavar="FILE", help="What `mrdm merge --request` wrote.")
@output_option("Write the answer here.", required=True)
@effort_options
@data_argument
def command(data: Data, request: str, output: str, **options: Any) -> None:
    """Count what a request asks for on the DATA that this site mined.

    The answer holds only queries and counts. Merge it with those of the other sites.
    """
    check_not_input(output, [request])
    with show_progress("queries") as progress:
        database = data.load(request)
        check_not_input(output, database.files)
        check_json_name(output)
        answer = mrdm.answer(database, request, progress=progress, **options)
    answer.save(output)
    click.echo(f"Wrote {output}, with {counted(len(answer), 'query')}", err=True)
