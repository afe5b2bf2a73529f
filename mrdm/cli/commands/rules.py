"""`mrdm rules`."""

import click

from mrdm.cli.options import target_option
from mrdm.cli.tables import TOP, print_rules, top_option, utf8_stdout
from mrdm.runtime.wording import counted
lazy from mrdm.api.result import read_result
lazy from mrdm.views.listing import write_csv
lazy from mrdm.views.rules import Kind, Order


@click.command(short_help="List the rules that hold between queries, or predict a class.")
@click.argument("result", type=click.Path(dir_okay=False))
@click.option(
    "--min-confidence",
    default="80%",
    show_default=True,
    metavar="SHARE",
    help="The share of the premise's keys that must have the conclusion too.",
)
@click.option(
    "--kind", type=click.Choice(["all", "extension", "class"]), default="all", show_default=True
)
@click.option(
    "--sort",
    type=click.Choice(["leverage", "confidence", "lift", "support"]),
    default="leverage",
    show_default=True,
    help="Leverage is the support, less what chance would give.",
)
@top_option
@target_option("Only the rules that predict these classes.")
@click.option(
    "--format", "style", type=click.Choice(["table", "csv"]), default="table", show_default=True
)
def command(
    result: str,
    min_confidence: str,
    kind: Kind,
    sort: Order,
    top: int | None,
    style: str,
    target: str | None,
) -> None:
    """List the rules in a RESULT of `mrdm mine`.

    An extension leads from a query to the next more specific one, as in WARMR. A class rule leads
    from a query to a class of the keys. --top counts each kind by itself.
    """
    if top is None:
        top = TOP if style == "table" else 0
    rules = read_result(result).rules(min_confidence, kind=kind, sort=sort, top=top, target=target)
    if style == "table":
        print_rules(rules)
    else:
        write_csv(rules.columns, utf8_stdout())
    advice = "; --top 0 lifts the limit" if len(rules) < rules.total else ""
    listed = f"{len(rules):,} of {counted(rules.total, 'rule')}"
    click.echo(f"{listed} with confidence {min_confidence} or more{advice}", err=True)
