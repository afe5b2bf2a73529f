"""`mrdm show`."""

from typing import TYPE_CHECKING

import click

from mrdm.cli.tables import TOP, print_queries, top_option, utf8_stdout

if TYPE_CHECKING:
    from mrdm.views.ranking import Keep, Measure


@click.command(short_help="List the best queries of a result.")
@click.argument("result", type=click.Path(dir_okay=False))
@click.option(
    "--keep",
    type=click.Choice(["all", "reduced", "maximal"]),
    default="reduced",
    show_default=True,
    help="Reduced: no query with fewer variables says the same. Maximal: and none says more.",
)
@click.option(
    "--sort",
    type=click.Choice(["count", "size", "wracc", "chi2", "lift"]),
    help="[default: wracc if keys have classes, else count]",
)
@top_option
@click.option("--containing", metavar="PRED", help="Only queries with this name or name/arity.")
@click.option(
    "--format",
    "style",
    type=click.Choice(["table", "prolog", "csv", "lg"]),
    default="table",
    show_default=True,
)
def command(
    result: str,
    keep: "Keep",
    sort: "Measure | None",
    top: int | None,
    containing: str | None,
    style: str,
) -> None:
    """List the best queries of a RESULT of `mrdm mine`.

    Without --sort or --containing, a query that covers the same keys as a shorter one is the first
    to be left out of the top.
    """
    from mrdm.api.result import read_result

    if top is None:
        top = TOP if style == "table" else 0
    selection = read_result(result).select(keep, sort=sort, top=top, containing=containing)
    if style == "table":
        print_queries(selection, sort)
    elif style == "csv":
        selection.write_csv(utf8_stdout())
    elif style == "lg":
        selection.write_lg(utf8_stdout())
    else:
        selection.write_prolog(utf8_stdout())
    advice = "; --top 0 lifts the limit" if len(selection) == top < len(selection.result) else ""
    click.echo(f"{len(selection):,} of {len(selection.result):,} closed queries{advice}", err=True)
