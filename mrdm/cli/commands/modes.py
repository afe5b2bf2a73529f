"""`mrdm modes`."""

import click

from mrdm.cli.data import Data, data_argument
from mrdm.cli.options import output_option
from mrdm.runtime.files import check_not_input, replacing


@click.command(short_help="Print the modes of a database as a file to edit.")
@output_option("Write the modes to this file.")
@data_argument
def command(data: Data, output: str | None) -> None:
    """Print the modes that mining DATA would use, declared or inferred, with their cut points.

    \b
    mrdm examples
    mrdm modes examples/tables --key loan --class status -o modes.pl
    mrdm mine examples/tables modes.pl
    """
    database = data.load()
    if output is None:
        click.echo(database.mode_file(), nl=False)
        return
    check_not_input(output, database.files)
    with replacing(output) as draft:
        draft.write_text(database.mode_file(), "utf-8")
