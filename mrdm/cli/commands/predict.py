"""`mrdm predict`."""

from collections import Counter

import click

from mrdm.cli.data import Data, data_argument
from mrdm.cli.messages import say
from mrdm.cli.options import output_option
from mrdm.cli.tables import MOST_CLASSES, print_table
from mrdm.cli.theories import load_for
from mrdm.runtime.files import check_not_input
from mrdm.runtime.wording import counted
lazy from mrdm.api.predicting import predict
lazy from mrdm.api.theory import read_theory
lazy from mrdm.views.predictions import Predictions


@click.command(short_help="Give each key the class that a theory predicts.")
@click.option("--theory", "path", required=True, metavar="FILE", help="From `learn`, or your own.")
@output_option("Write each key with its prediction, as CSV.")
@data_argument
def command(data: Data, path: str, output: str | None) -> None:
    """Run a theory on each key of DATA, and compare with the classes that are known.

    \b
    mrdm examples
    mrdm predict examples/mutagenesis --theory theory.pl -o predictions.csv
    """
    if output:
        check_not_input(output, [path, *data.paths])
    theory = read_theory(path)
    database = load_for(theory, data)
    if output:
        check_not_input(output, database.files)
    predictions = predict(database, theory)
    if output:
        predictions.save(output)
    _print_summary(predictions)
    if output:
        say(f"Wrote {output}: {counted(len(predictions), 'key')}")


def _print_summary(predictions: Predictions) -> None:
    rows = predictions.confusion
    names = sorted({*predictions.predicted}, key=str)
    if unknown := predictions.classes.count(None):
        pairs = zip(predictions.predicted, predictions.classes, strict=True)
        rows = rows | {"(not known)": Counter(one for one, known in pairs if known is None)}
    if 0 < len(names) <= MOST_CLASSES:
        table = {
            f"as {name or 'nothing'}": [f"{row[name]:,}" for row in rows.values()] for name in names
        }
        print_table(table | {"class": list(rows)})
    if predictions.accuracy is not None:
        click.echo(
            f"accuracy {predictions.accuracy:.1%}, balanced {predictions.balanced_accuracy:.1%}, "
            f"on {counted(len(predictions) - unknown, 'key')}"
        )
