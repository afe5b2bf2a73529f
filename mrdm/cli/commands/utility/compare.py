"""`mrdm utility compare`."""

from functools import partial
from pathlib import Path
from typing import Any

import click

import synthesis
from mrdm.cli.commands.utility import options
from mrdm.cli.commands.utility.display import Display, print_weights, save
from mrdm.cli.options import output_option
from mrdm.errors import MrdmError
from mrdm.runtime.extras import needs_extra
from mrdm.runtime.wording import counted

PLOT_FORMATS = ("png", "svg", "pdf")


@click.command(short_help="Measure the weighted model against pooled mining.")
@click.option("--min-utility", required=True, metavar="N", help="The threshold at each source.")
@options.min_vote
@click.option("--split", type=options.COUNT, metavar="N", help="Cut the data into N sources.")
@options.output
@output_option("Draw the comparison, as .png, .svg or .pdf.", "--plot")
@options.show
@options.mining
def compare(
    min_utility: str,
    min_vote: str,
    split: int | None,
    output: str | None,
    plot: str | None,
    show: int,
    **rest: Any,
) -> None:
    """Measure the weighted model against pooled mining.

    Mines each FILE at the threshold, synthesizes, and prints both normalized utilities. An itemset
    is truly high if its pooled utility reaches the threshold times the number of sources. The
    output is the first table, as .csv.
    """
    job = options.Mining(rest)
    job.check_outputs(output, plot)
    if output and Path(output).suffix.lower() not in (".csv", ""):
        raise MrdmError(f"cannot write {output}: the comparison is a table, so name it .csv")
    if plot:
        plot_format = Path(plot).suffix.lower().removeprefix(".")
        if plot_format not in PLOT_FORMATS:
            raise MrdmError(f"cannot write {plot}: name it .png, .svg or .pdf")
        with needs_extra("plot"):
            draw = synthesis.plot_comparison
    display = Display(show, job.names, job.layout.encoding)
    job.describe()
    result = synthesis.compare(
        job.files, min_utility=min_utility, min_vote=min_vote, split=split, **job.keywords
    ).with_names(display.names)
    if output:
        save(output, result.write_csv)
    if plot:
        save(plot, partial(draw(result).savefig, format=plot_format, dpi=150))
    print_weights(result.synthesis, [f"part {n + 1}" for n in range(split or 0)] or job.files)
    _print(result, display)


def _print(result: synthesis.Comparison, display: Display) -> None:
    profit = float(result.synthesis.max_profit)
    click.echo(f"\n{counted(len(result.pooled), 'pattern')}, maximum profit {profit:,.15g}")
    columns = result.columns()
    cells = {
        "pooled": display.figures(columns["pooled_normalized"], ".4f"),
        "synthesized": display.figures(columns["normalized_utility"], ".4f"),
        "deviation": display.figures(columns["deviation"], ".4f"),
        "votes": display.figures(columns["votes"], "d"),
    }
    display.table(result.pooled, cells)
    if result.average_deviation is not None:
        click.echo(f"average deviation {result.average_deviation:.4f}")
    true = len(result.pooled) - len(result.invented) + len(result.missed)
    click.echo(f"\nmissed {len(result.missed):,} of {counted(true, 'truly high itemset')}")
    display.itemsets(result.missed)
    click.echo(f"\ninvented {len(result.invented):,}")
    display.itemsets(result.invented)
