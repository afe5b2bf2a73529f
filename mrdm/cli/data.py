"""The DATA argument and the reader options that commands share."""

from collections.abc import Callable
from functools import wraps
from typing import Any, NamedTuple

import click
from click.core import ParameterSource

from mrdm.cli.messages import say
from mrdm.cli.options import Decorator
from mrdm.logic.options import DEFAULT_BINS, FORMAT_NAMES
from mrdm.logic.rules import RULE_SECONDS
from mrdm.runtime.urls import is_url, without_secrets
lazy from mrdm.api.database import Database
lazy from mrdm.api.loading import load
lazy from mrdm.storage.reader import read_header

_MOST_NAMED = 12

# Each option goes to `mrdm.load` as the keyword of its name.
_OPTIONS = {
    "read_as": click.option(
        "--read-as",
        type=click.Choice(FORMAT_NAMES),
        help="The format of the files, where their names do not tell.",
    ),
    "key": click.option("--key", metavar="NAME", help="The table or the predicate to count."),
    "class_column": click.option(
        "--class",
        "class_column",
        metavar="NAME",
        help="The column or the predicate with each key's class.",
    ),
    "links": click.option(
        "--link",
        "links",
        multiple=True,
        metavar="A.X=B.Y",
        help="Column X of table A refers to Y of B. Repeatable.",
    ),
    "ignore": click.option(
        "--ignore", multiple=True, metavar="TABLE.COLUMN", help="Leave this column out. Repeatable."
    ),
    "as_of": click.option(
        "--as-of",
        multiple=True,
        metavar="TABLE.COLUMN",
        help="The key's date: later rows do not exist for it. Repeat to date other tables.",
    ),
    "schema": click.option(
        "--schema", metavar="FILE", help="Read tables as this file from `mrdm schema` says."
    ),
    "header": click.option(
        "--no-header",
        "header",
        flag_value=False,
        default=True,
        help="CSV files have no row of column names.",
    ),
    "encoding": click.option(
        "--encoding", metavar="NAME", help="That of CSV files, such as cp1252. [default: utf-8]"
    ),
    "pos": click.option(
        "--pos", multiple=True, metavar="FILE", help="A file of positive examples. Repeatable."
    ),
    "neg": click.option(
        "--neg", multiple=True, metavar="FILE", help="A file of negative examples. Repeatable."
    ),
    "bins": click.option(
        "--bins",
        type=int,
        metavar="N",
        help=f"Cut a range of numbers into N equal shares. [default: {DEFAULT_BINS}]",
    ),
    "rule_seconds": click.option(
        "--rule-seconds",
        type=click.FloatRange(0, min_open=True),
        default=RULE_SECONDS,
        show_default=True,
        metavar="N",
        help="Stop a rule that has not ended after this long.",
    ),
}


class Data(NamedTuple):
    """What the user said about the input. Nothing has been read yet."""

    paths: tuple[str, ...]
    options: dict[str, Any]

    def load(self, mined: str | None = None) -> Database:
        """Read the data, and say on standard error what was read.

        Tables are read as they were for the result or the request in the file `mined`.
        """
        bias = read_header(mined).language.bias if mined else None
        options = self.options
        if bias and bias.schema:
            if options["schema"]:
                say(f"{mined} brings its own schema, so {options['schema']} is not used")
            options = options | {"schema": bias.schema}
        database = load(*self.paths, **options)
        names = [str(path) for path in database.files[:_MOST_NAMED]]
        if more := len(database.files) - len(names):
            names.append(f"and {more} more")
        names += [without_secrets(one) for one in self.paths if is_url(one)]
        say(f"Read {database.summary} from {', '.join(names)}")
        for note in database.notes_for(bias) if bias else database.notes:
            say(note)
        return database


def data_argument(command: Callable[..., None]) -> Callable[..., None]:
    """Give a command DATA... and the reader options, as one parameter `data: Data`."""
    argument = click.argument("data", nargs=-1, required=True, type=click.Path())
    return argument(_with_reader_options(command))


def data_option(flag: str, text: str) -> Decorator:
    """The same, for a command that can do without data."""
    option = click.option(flag, "data", multiple=True, metavar="DATA", help=text)
    return lambda command: option(_with_reader_options(command, flag))


def _with_reader_options(command: Callable[..., None], flag: str = "") -> Callable[..., None]:
    @wraps(command)
    def with_data(data: tuple[str, ...], **others: Any) -> None:
        sources = map(click.get_current_context().get_parameter_source, _OPTIONS)
        if not data and ParameterSource.COMMANDLINE in sources:
            raise click.UsageError(f"options that say how to read data need {flag}")
        command(data=Data(data, {name: others.pop(name) for name in _OPTIONS}), **others)

    decorated: Callable[..., None] = with_data
    for option in reversed(_OPTIONS.values()):
        decorated = option(decorated)
    return decorated
