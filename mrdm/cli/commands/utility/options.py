"""Options that several utility commands share."""

from collections.abc import Callable
from dataclasses import fields
from functools import reduce
from pathlib import Path
from typing import Any

import click

import synthesis
from mrdm.cli.messages import say
from mrdm.cli.options import Decorator, jobs_option, output_option
from mrdm.errors import warn
from mrdm.runtime.files import check_not_input
from synthesis.budget import Budget
lazy from synthesis.readers import is_table
lazy from synthesis.readers.sales import describe

COUNT = click.IntRange(min=1)
DEFAULTS = Budget()

output = output_option("Write the whole result to FILE.")
show = click.option(
    "--show",
    type=click.IntRange(min=0),
    metavar="N",
    default=30,
    help="Print the best N rows.  [default: 30]",
)
min_vote = click.option(
    "--min-vote",
    required=True,
    metavar="SHARE",
    help="The share of the sources that must report a pattern, such as 0.4, 40% or 2/3.",
)
names = click.option("--names", metavar="FILE", help="Item names, as lines `@ITEM=12=bread`.")
decimal = click.option(
    "--decimal", type=click.Choice([".", ","]), help="A table's decimal mark, if it is ambiguous."
)
encoding = click.option("--encoding", metavar="NAME", help="That of the files, if not UTF-8.")


def count(flag: str, text: str, default: int | None = None) -> Decorator:
    shown = f"{text}  [default: {default:,}]" if default else text
    return click.option(flag, type=COUNT, metavar="N", default=default, help=shown)


def _column(name: str, text: str, default: str | None = None) -> Decorator:
    return click.option(f"--{name}", metavar="COLUMN", default=default, help=f"A table's {text}.")


def mining(function: Callable[..., Any]) -> Callable[..., Any]:
    """Add the files and the options that `Mining` holds."""
    options: list[Decorator] = [
        click.argument("files", metavar="FILE...", nargs=-1, required=True),
        count("--max-size", "Only itemsets of at most N items."),
        jobs_option,
        names,
        _column("transaction", "column of transaction ids", "transaction"),
        _column("item", "column of items", "item"),
        _column("utility", "column of utilities"),
        _column("quantity", "column of quantities"),
        _column("profit", "column of unit profits"),
        click.option("--profits", metavar="FILE", help="A second table: item and unit profit."),
        click.option("--skip-blank-items", is_flag=True, help="Skip rows without an item."),
        decimal,
        encoding,
        count("--max-itemsets", "Stop past N itemsets.", DEFAULTS.itemsets),
        count("--max-candidates", "Stop past N prefixes searched.", DEFAULTS.candidates),
        click.option(
            "--max-memory",
            type=click.FloatRange(0, min_open=True),
            metavar="GIB",
            help="Stop a search that needs more memory.  [default: 3/4 of what is free]",
        ),
    ]
    return reduce(lambda decorated, option: option(decorated), reversed(options), function)


class Mining:
    """The options that `mining` adds. `keywords` are those for the API, with any others given."""

    def __init__(self, given: dict[str, Any]) -> None:
        self.files, self.names = given.pop("files"), given.pop("names")
        layout = {field.name: given.pop(field.name) for field in fields(synthesis.Layout)}
        self.layout = synthesis.Layout(**layout)
        self._profits = layout["profits"]
        self.tables = [file for file in self.files if is_table(file)]
        budget = Budget(*map(given.pop, ("max_itemsets", "max_candidates", "max_memory")))
        self.keywords: dict[str, Any] = given | {"layout": self.layout, "budget": budget}

    def check_outputs(self, *paths: str | None) -> None:
        for path in filter(None, paths):
            check_not_input(path, filter(None, [*self.files, self.names, self._profits]))

    def describe(self) -> None:
        """Say how the options for tables apply."""
        if not self.tables:
            if self.layout != synthesis.Layout(encoding=self.layout.encoding):
                warn("no FILE is a .csv or .tsv table, so the options for tables do nothing")
            return
        notes = (describe(file, self.layout) for file in self.tables if Path(file).is_file())
        for note in dict.fromkeys(filter(None, notes)):
            say(note)
