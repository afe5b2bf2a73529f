"""`mrdm page`."""

import click

import mrdm
from mrdm.cli.data import Data, data_option
from mrdm.cli.options import output_option
from mrdm.cli.theories import load_for
from mrdm.runtime.files import check_not_input
lazy from mrdm.storage.reader import open_text


@click.command(short_help="Write a page to browse a result, findings or a theory.")
@click.argument("file", type=click.Path(dir_okay=False))
@output_option("Named .html.", required=True)
@click.option("--show-keys", is_flag=True, help="Name five keys for each query or clause.")
@data_option("--data", "A file or a folder, for a theory or for --show-keys. Repeatable.")
def command(file: str, output: str, show_keys: bool, data: Data) -> None:
    """Write a FILE of `mrdm mine`, `discover` or `learn` as one page that works offline.

    A theory needs --data, on which its clauses are counted. No key is named without --show-keys.

    \b
    mrdm page findings.jsonl -o findings.html
    mrdm page theory.pl --data facts.pl --show-keys -o theory.html
    """
    check_not_input(output, [file, *data.paths])
    with open_text(file) as text:
        theory = None if text.read(1) == "{" else mrdm.read_theory(file)
    found = theory or mrdm.read_result(file)
    database = None
    if data.paths:
        database = load_for(theory, data) if theory else data.load(file)
    mrdm.write_page(found, output, database, show_keys=show_keys)
