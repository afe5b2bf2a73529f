"""`mrdm examples`."""

from pathlib import Path
lazy import shutil

import click

import mrdm
from mrdm.cli.messages import say
from mrdm.errors import MrdmError


@click.command(short_help="Copy the examples that come with mrdm into ./examples.")
@click.argument("folder", default="examples", type=click.Path(path_type=Path))
def command(folder: Path) -> None:
    """Copy the examples that come with mrdm into a new FOLDER, by default `examples`.

    The commands in the help and in the manual then run as they are written.
    """
    source = mrdm.example("family").parent
    if not folder.exists():
        skipped = shutil.ignore_patterns("__*")
        shutil.copytree(source, folder, ignore=skipped, copy_function=shutil.copyfile)
    elif not folder.samefile(source):  # as it is in a clone
        raise MrdmError(f"{folder} exists already; name a new folder to copy the examples to")
    say(f"{folder} has {', '.join(sorted(path.name for path in folder.glob('[!_]*')))}")
