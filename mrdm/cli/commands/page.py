"""`mrdm page`."""

import click

import mrdm
from mrdm.cli.data import Data, data_option
from mrdm.cli.options import output_option
from mrdm.runtime.files import check_not_input


@click.command(short_help="Write a page to browse a result or findings.")
@click.argument("file", type=click.Path(dir_okay=False))
@output_option("Named .html.", required=True)
@data_option("--keys-from", "Show five keys of this data for each query. Repeatable.")
def command(file: str, output: str, data: Data) -> None:
    """Write a FILE of `mrdm mine` or `discover` as one page that works offline.

    The page holds queries and counts. It names keys only with --keys-from, and the options after
    that one say how to read the data.
    """
    check_not_input(output, [file, *data.paths])
    found = mrdm.read_result(file)
    mrdm.write_page(found, output, keys_from=data.load(file) if data.paths else None)
