"""`mrdm query`: put one query to the data, through SWI-Prolog."""

import click

from mrdm.cli.data import Data, data_argument
from mrdm.runtime.wording import counted


@click.command()
@data_argument
@click.option(
    "--query",
    "-q",
    "text",
    required=True,
    metavar="QUERY",
    help="The key atom and literals, such as 'customer(X), parent(X,Y)'.",
)
@click.option("--answers", is_flag=True, help="List the values of the variables in each answer.")
@click.option("--closure", is_flag=True, help="Add every literal that holds in all the answers.")
@click.option(
    "--distinct/--no-distinct",
    default=None,
    help="Variables of one type take different values. [default: for graphs]",
)
def command(data: Data, text: str, answers: bool, closure: bool, distinct: bool | None) -> None:
    """Count the keys for which a query has an answer."""
    database = data.load()
    count = database.count(text, distinct=distinct)
    keys = database.key_count
    lines = [f"count: {count:,} of {counted(keys, 'key')}", f"support: {count / max(1, keys):.6g}"]
    if closure and count:
        lines.append(f"closure: {', '.join(database.closure(text, distinct=distinct))}")
    elif closure:
        lines.append("closure: every literal, since the query has no answers")
    if answers:
        found = database.answers(text, distinct=distinct, spelt=True)
        lines.append(f"answers: {len(found)}")
        lines += (", ".join(f"{name} = {value}" for name, value in one.items()) for one in found)
    click.echo("\n".join(lines))
