"""Options that several utility commands share."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import reduce
from pathlib import Path
from typing import Any, TypeVar

import click

import synthesis
from mrdm.cli.messages import say
from mrdm.cli.options import jobs_option, output_option
from mrdm.runtime.files import check_not_input
from synthesis.budget import Budget
from synthesis.readers import is_table
from synthesis.readers.sales import describe

F = TypeVar("F", bound=Callable[..., Any])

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


def count(flag: str, text: str, default: int | None = None) -> Callable[[F], F]:
    shown = f"{text}  [default: {default:,}]" if default else text
    return click.option(flag, type=COUNT, metavar="N", default=default, help=shown)


def _column(name: str, text: str, default: str | None = None) -> Callable[[F], F]:
    return click.option(f"--{name}", metavar="COLUMN", default=default, help=f"A table's {text}.")


def mining(function: F) -> F:
    """Add the files and the options that `Mining` holds."""
    options: list[Callable[[F], F]] = [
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


@dataclass(frozen=True)
class Mining:
    files: tuple[str, ...]
    max_size: int | None
    jobs: int | None
    names: str | None
    transaction: str
    item: str
    utility: str | None
    quantity: str | None
    profit: str | None
    profits: str | None
    decimal: str | None
    encoding: str | None
    max_itemsets: int
    max_candidates: int
    max_memory: float | None

    def check_outputs(self, *paths: str | None) -> None:
        for path in filter(None, paths):
            check_not_input(path, filter(None, [*self.files, self.names, self.profits]))

    def keywords(self) -> dict[str, Any]:
        """The arguments that `mine` and `compare` have in common."""
        layout = synthesis.Layout(
            transaction=self.transaction,
            item=self.item,
            utility=self.utility,
            quantity=self.quantity,
            profit=self.profit,
            profits=self.profits,
            decimal=self.decimal,
            encoding=self.encoding,
        )
        tables = (file for file in self.files if Path(file).is_file() and is_table(file))
        for note in dict.fromkeys(filter(None, (describe(file, layout) for file in tables))):
            say(note)
        budget = Budget(self.max_itemsets, self.max_candidates, self.max_memory)
        return {"max_size": self.max_size, "jobs": self.jobs, "layout": layout, "budget": budget}
