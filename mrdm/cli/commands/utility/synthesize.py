"""`mrdm utility synthesize`."""

import click

import synthesis
from mrdm.cli.commands.utility import options
from mrdm.cli.commands.utility.display import Display, is_csv, print_weights, save
from mrdm.runtime.files import check_not_input
from mrdm.runtime.wording import counted


@click.command(short_help="Estimate global patterns from the sources' own.")
@click.argument("files", metavar="PATTERNS...", nargs=-1, required=True)
@options.min_vote
@click.option("--min-utility", required=True, metavar="N", help="The least estimate to keep.")
@click.option("--max-profit", metavar="N", help="The largest utility in the pooled data.")
@options.output
@options.show
@options.names
@options.decimal
@options.encoding
def synthesize(
    files: tuple[str, ...],
    min_vote: str,
    min_utility: str,
    max_profit: str | None,
    output: str | None,
    show: int,
    names: str | None,
    decimal: str | None,
    encoding: str | None,
) -> None:
    """Estimate global patterns from the sources' own, by Muley and Gudadhe's weighted model.

    Each of PATTERNS is one source's output of `mrdm utility mine` or of SPMF. The output is a
    table if it is named .csv, and SPMF's lines with the estimated utilities if .txt.
    """
    if output:
        check_not_input(output, filter(None, [*files, names]))
    as_table = output and is_csv(output)
    display = Display(show, names, encoding)
    result = synthesis.synthesize(
        files,
        min_vote=min_vote,
        min_utility=min_utility,
        max_profit=max_profit,
        decimal=decimal,
        encoding=encoding,
    )
    if output:
        save(output, result.write_csv if as_table else result.write_spmf)
    print_weights(result, files)
    click.echo(f"\n{counted(len(result), 'pattern')}. The figures are estimates, not true totals.")
    if max_profit is None and len(result):
        click.echo("Without --max-profit, the best pattern is scaled to 1.")
    columns = result.columns()
    cells = {
        "normalized": display.figures(columns["normalized_utility"], ".4f"),
        "utility": display.figures(columns["utility"], ",.2f"),
        "votes": display.figures(columns["votes"], "d"),
    }
    display.table(result.patterns, cells)
