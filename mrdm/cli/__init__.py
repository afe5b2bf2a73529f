"""The command line. It parses arguments, calls the public API and prints."""

import gc
import os
import pkgutil
import signal
import sys
import warnings
from contextlib import suppress
from importlib import import_module
from io import TextIOWrapper

import click

from mrdm.cli import commands
from mrdm.cli.messages import say
from mrdm.errors import MrdmError, MrdmWarning, flagged
from mrdm.runtime.urls import is_url, without_secrets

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

    def invoke(self, ctx: click.Context) -> None:
        urls = [one for word in ctx.args for one in (word, word.partition("=")[2]) if is_url(one)]
        with warnings.catch_warnings():
            warnings.simplefilter("always", MrdmWarning)
            warnings.showwarning = _show_warning
            try:
                super().invoke(ctx)
                print(end="", flush=True)  # a full disk shows only now
            except BrokenPipeError:
                raise  # click ends quietly
            except (MrdmError, OSError, MemoryError) as error:
                say(f"error: {_discreet(_describe(error), urls)}")
                ctx.exit(BAD_INPUT)
            except click.UsageError as error:
                error.message = _discreet(error.message, urls)  # type: ignore[misc]
                raise
            except RuntimeError as error:
                if "can't start new thread" not in str(error):
                    raise
                say("error: no memory is left for another thread; lower --jobs")
                ctx.exit(BAD_INPUT)
            except KeyboardInterrupt:
                say("\ninterrupted")
                ctx.exit(INTERRUPTED)


def _show_warning(message: Warning | str, *_: object, **__: object) -> None:
    say(f"warning: {flagged(message)}")


def _discreet(message: str, urls: list[str]) -> str:
    """A URL in the wrong place is quoted as a path or a value would be."""
    for url in urls:
        for quoted in (url, os.path.normpath(url), repr(url)[1:-1]):
            message = message.replace(quoted, without_secrets(url))
    return message


def _describe(error: Exception) -> str:
    if isinstance(error, OSError) and error.strerror:
        return f"{error.filename}: {error.strerror}" if error.filename else error.strerror
    return "out of memory" if isinstance(error, MemoryError) else flagged(error)


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="mrdm")
def main() -> None:
    """Mine closed Datalog queries, discover findings, learn theories, and mine itemsets."""


def _terminate(number: int, _: object) -> None:
    """Unwind as for Ctrl-C, so that drafts, temporary files and workers go too."""
    raise SystemExit(128 + number)


def run() -> None:
    """The program: `main`, in a process that is tuned for one short job."""
    # The threads that numpy starts for linear algebra would spin on the miner's cores.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Imports and loading make many objects and little garbage.
    gc.set_threshold(200_000)
    for number in (signal.SIGTERM, signal.SIGHUP):
        if signal.getsignal(number) == signal.SIG_DFL:  # not under nohup
            signal.signal(number, _terminate)
    if isinstance(sys.stdout, TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        main()
    finally:
        with suppress(OSError, AttributeError):  # else Python tries a failed write again, loudly
            sys.stdout.close()
        gc.freeze()  # spares the last collection at exit
