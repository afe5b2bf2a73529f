"""The command line. It parses arguments, calls the public API and prints."""

import gc
import os
import pkgutil
import sys
import warnings
from importlib import import_module
from typing import Any

import click

from mrdm.cli import commands
from mrdm.errors import MrdmError, MrdmWarning

BAD_INPUT = 2
INTERRUPTED = 130


class _Commands(click.Group):
    """Finds each command in the module of its name, and turns errors into one message."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return sorted(module.name for module in pkgutil.iter_modules(commands.__path__))

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in self.list_commands(ctx):
            return None
        command: click.Command = import_module(f"{commands.__name__}.{cmd_name}").command
        return command

    def invoke(self, ctx: click.Context) -> Any:
        with warnings.catch_warnings():
            warnings.simplefilter("always", MrdmWarning)
            warnings.showwarning = _show_warning
            try:
                return super().invoke(ctx)
            except BrokenPipeError:
                raise  # click ends quietly
            except (MrdmError, OSError, MemoryError) as error:
                click.echo(f"error: {_describe(error)}", err=True)
                ctx.exit(BAD_INPUT)
            except KeyboardInterrupt:
                click.echo("\ninterrupted", err=True)
                ctx.exit(INTERRUPTED)


def _show_warning(message: Warning | str, *_: object, **__: object) -> None:
    print(f"warning: {message}", file=sys.stderr)


def _describe(error: Exception) -> str:
    if isinstance(error, OSError) and error.filename:
        return f"{error.filename}: {error.strerror}"
    return "out of memory" if isinstance(error, MemoryError) else str(error)


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="mrdm")
def main() -> None:
    """Mine closed frequent Datalog queries, and high-utility itemsets."""


def run() -> None:
    """The program: `main`, in a process that is tuned for one short job."""
    # The threads that numpy starts for linear algebra would spin on the miner's cores.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Imports and loading make many objects and little garbage.
    gc.set_threshold(200_000)
    try:
        main()
    finally:
        gc.freeze()  # spares the last collection at exit
