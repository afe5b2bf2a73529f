"""`mrdm utility`, the command line of the `synthesis` package."""

import click

from mrdm.cli.commands.utility.compare import compare
from mrdm.cli.commands.utility.mine import mine
from mrdm.cli.commands.utility.synthesize import synthesize


@click.group(commands=[mine, synthesize, compare])
def command() -> None:
    """Mine high-utility itemsets, from one source or several."""
