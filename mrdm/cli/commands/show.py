"""`mrdm show`."""

from pathlib import Path

import click

from mrdm.cli.options import target_option
from mrdm.cli.tables import TOP, dialect_option, print_queries, top_option, utf8_stdout
from mrdm.errors import MrdmError
lazy from mrdm.api.findings import Findings
lazy from mrdm.api.result import read_result
lazy from mrdm.api.theory import read_theory
lazy from mrdm.cli.findings import print_findings
lazy from mrdm.readers.foreign import opening
lazy from mrdm.views.ranking import Keep, Measure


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
@target_option("Only queries that favour these classes, ranked for them.")
@click.option("--containing", metavar="PRED", help="Only queries with this name or name/arity.")
@click.option(
    "--format",
    "style",
    type=click.Choice(["table", "prolog", "csv", "sql", "lg"]),
    default="table",
    show_default=True,
)
@dialect_option
def command(
    result: str,
    keep: Keep,
    sort: Measure | None,
    top: int | None,
    containing: str | None,
    style: str,
    target: str | None,
    dialect: str | None,
) -> None:
    """List the best queries of a RESULT of `mrdm mine`, or the findings of `mrdm discover`.

    Without --sort or --containing, a query that covers the same keys as a shorter one is the first
    to be left out of the top. With --format sql, RESULT may be a theory of `mrdm learn`.
    """
    if dialect and style != "sql":
        raise MrdmError("--dialect is for --format sql")
    if style == "sql" and Path(result).is_file() and not opening(Path(result), 4).startswith(b"{"):
        if sort or top or containing or target or keep != "reduced":
            raise MrdmError("a theory is written whole, so it takes only --format and --dialect")
        utf8_stdout().write("\n".join(read_theory(result).to_sql(dialect)))
        return
    found = read_result(result)
    if top is None:
        top = TOP if style == "table" and not isinstance(found, Findings) else 0
    selection = found.select(keep, sort=sort, top=top, containing=containing, target=target)
    if style == "table" and isinstance(found, Findings):
        print_findings(found, selection)
    elif style == "table":
        print_queries(selection, sort)
    elif style == "csv":
        selection.write_csv(utf8_stdout())
    elif style == "sql":
        utf8_stdout().write("\n".join(selection.to_sql(dialect)))
    elif style == "lg":
        selection.write_lg(utf8_stdout())
    else:
        selection.write_prolog(utf8_stdout())
    advice = "; --top 0 lifts the limit" if len(selection) == top < len(selection.result) else ""
    noun = "findings" if isinstance(found, Findings) else "closed queries"
    click.echo(f"{len(selection):,} of {len(found):,} {noun}{advice}", err=True)
