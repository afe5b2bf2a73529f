"""`mrdm features`."""

import click

from mrdm.cli.data import Data, data_argument
from mrdm.cli.options import jobs_option, output_option
from mrdm.cli.tables import dialect_option
from mrdm.runtime.files import check_not_input
from mrdm.runtime.wording import counted
lazy from mrdm.api.features import features
lazy from mrdm.api.result import read_result
lazy from mrdm.views.features import KeepColumns, check_suffix


@click.command(short_help="Write a table of keys and queries, for a learner.")
@data_argument
@click.option("--result", required=True, metavar="FILE", help="From `mrdm mine` or `discover`.")
@output_option("Named .csv, .arff or .sql.", required=True)
@click.option(
    "--keep",
    type=click.Choice(["unique", "all", "reduced", "maximal"]),
    default="unique",
    show_default=True,
    help="Unique: of the queries that covered the same keys in mining, the shortest.",
)
@click.option("--counts", is_flag=True, help="Count each key's answers, in place of 0 or 1.")
@dialect_option
@jobs_option
def command(
    data: Data,
    result: str,
    output: str,
    keep: KeepColumns,
    counts: bool,
    dialect: str | None,
    jobs: int | None,
) -> None:
    """Write a row for each key of DATA and a column for each query of a result.

    DATA may be what was mined, or unseen data; the columns are the same. The output is a table if
    it is named .csv, sparse, for Weka, if .arff, and a statement that computes it if .sql.
    """
    check_suffix(output)
    check_not_input(output, [result, *data.paths])
    queries, database = read_result(result), data.load(result)
    check_not_input(output, database.files)
    table = features(database, queries, keep=keep, counts=counts, jobs=jobs)
    table.save(output, dialect)
    rows, columns = table.shape
    click.echo(f"Wrote {output}: {counted(rows, 'key')}, {counted(columns, 'query')}", err=True)
