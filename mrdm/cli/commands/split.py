"""`mrdm split`."""

from pathlib import Path

import click

import mrdm
from mrdm.cli.data import Data, data_argument
from mrdm.runtime.files import check_folder, check_not_input, check_output
from mrdm.runtime.wording import counted


@click.command(short_help="Cut a database into parts that can be mined alone.")
@click.option("--parts", required=True, type=click.IntRange(1), metavar="N", help="How many.")
@click.option("--max-vars", type=int, metavar="N", help="The most variables to serve. [default: 4]")
@click.option("-o", "--output", required=True, metavar="DIR", help="Where the parts go.")
@data_argument
def command(data: Data, parts: int, max_vars: int | None, output: str) -> None:
    """Write DIR/part-1.pl and so on: each has some of the keys of DATA, and all that they need."""
    check_folder(output)
    database = data.load()
    for earlier in Path(output).glob("part-*.pl"):
        check_output(earlier)
        check_not_input(earlier, database.files)
    split = mrdm.split(database, parts, max_vars=max_vars)
    for path, keys, facts in zip(split.save(output), split.keys, split.facts, strict=True):
        click.echo(f"{path}: {counted(keys, 'key')}, {counted(facts, 'fact')}")
    share = split.copies / max(1, sum(split.facts) - split.copies)
    click.echo(
        f"Copied {counted(split.copies, 'fact')} on shared objects: {share:.0%} more than unsplit"
    )
    if share > (len(split) - 1) / 2 > 0:
        click.echo("Most facts went to most parts, so this data does not split well.", err=True)
