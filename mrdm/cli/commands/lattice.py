"""`mrdm lattice`."""

from typing import Literal

import click

import mrdm
from mrdm.cli.options import output_option
from mrdm.runtime.files import check_not_input


@click.command(short_help="Draw the lattice of a result.")
@click.argument("result", type=click.Path(dir_okay=False))
@output_option("Named .html, .svg, .dot or .graphml.", required=True)
@click.option(
    "--keep",
    type=click.Choice(["reduced", "all"]),
    default="reduced",
    show_default=True,
    help="Which queries a picture shows, and the page lists at first.",
)
@click.option(
    "--max-nodes",
    type=click.IntRange(min=1),
    default=30,
    show_default=True,
    metavar="N",
    help="Draw only N queries: those that part the classes best, or else the most frequent.",
)
def command(result: str, output: str, keep: Literal["reduced", "all"], max_nodes: int) -> None:
    """Draw the iceberg lattice of a RESULT of `mrdm mine`.

    \b
    .html     every query, in the page of `mrdm page`
    .svg      a picture of the most telling queries
    .dot      the same picture, for Graphviz
    .graphml  every query and edge, for networkx, Gephi, Cytoscape or yEd
    """
    check_not_input(output, [result])
    mrdm.read_result(result).write_lattice(output, keep=keep, max_nodes=max_nodes)
