"""`mrdm learn`."""

import time
from typing import Any

import click

from mrdm.cli.data import Data, data_argument
from mrdm.cli.messages import say
from mrdm.cli.options import (
    jobs_option,
    language_options,
    max_memory_option,
    output_option,
    target_option,
    time_left,
    time_limit_option,
)
from mrdm.cli.progress import show_progress
from mrdm.cli.tables import print_table
from mrdm.runtime.budget import DISCOVERY_SECONDS
from mrdm.runtime.files import check_not_input
lazy from mrdm.api.learning import learn
lazy from mrdm.api.validation import Validation, cross_validate


@click.command(short_help="Learn a few Prolog clauses that predict the class.")
@click.option("--exact", is_flag=True, help="Find the smallest theory that makes no error.")
@target_option("Set these against all others. [default: a list, with each class]")
@click.option("--max-literals", type=int, metavar="N", help="The most literals of a body.")
@language_options("the task's, or as many as there is time for")
@time_limit_option("Stop improving a theory after this long; inf for never.", DISCOVERY_SECONDS)
@click.option("--folds", type=int, metavar="N", help="Cross-validate, with N theories.")
@click.option("--seed", type=int, metavar="N", help="Deals the folds. [default: 0]")
@output_option("Write the theory, as Prolog.")
@jobs_option
@max_memory_option
@data_argument
def command(
    data: Data,
    output: str | None,
    time_limit: float,
    folds: int | None,
    seed: int | None,
    **options: Any,
) -> None:
    """Learn the theory of least cost for the keys of DATA: its literals plus its errors.

    With --exact, the exit status is 1 if the theory has errors. With --folds, a theory is learned
    from all keys only for -o.

    \b
    mrdm examples
    mrdm learn examples/mutagenesis -o theory.pl
    mrdm learn bank/ --key loan --class status --target B,D --folds 5
    """
    started = time.monotonic()
    if seed is not None and folds is None:
        raise click.UsageError("--seed deals the folds; add --folds, or leave it out")
    if output:
        check_not_input(output, [*data.paths, *filter(None, [options["language"]])])
    with show_progress("clauses"):
        database = data.load(options["language"])
        if output:
            check_not_input(output, database.files)
        if folds is not None:
            options["time_limit"] = time_limit
            _print_folds(cross_validate(database, folds=folds, seed=seed or 0, **options))
            if not output:
                return
        options.setdefault("time_limit", time_left(time_limit, started))
        theory = learn(database, **options)
    if output:
        theory.save(output)
    click.echo(str(theory))
    if output:
        say(f"Wrote {output}")
    if options["exact"] and theory.errors:
        say(f"The theory is not exact. {theory.conclusion}")
        raise click.exceptions.Exit(1)


def _print_folds(found: Validation) -> None:
    columns: dict[str, tuple[list[Any], tuple[float, float], str]] = {
        "accuracy": ([one.accuracy for one in found.predictions], found.accuracy, ".1%"),
        "balanced accuracy": (
            [one.balanced_accuracy for one in found.predictions],
            found.balanced_accuracy,
            ".1%",
        ),
        "size": ([theory.size for theory in found.theories], found.size, ".3g"),
    }
    table = {
        title: [format(value, style) for value in (*values, *estimate)]
        for title, (values, estimate, style) in columns.items()
    }
    folds = [str(fold) for fold in range(1, len(found.theories) + 1)]
    print_table(table | {"fold": [*folds, "mean", "standard deviation"]})
