"""`mrdm discover`."""

import time
from typing import Any

import click

import mrdm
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
from mrdm.runtime.budget import DISCOVERY_SECONDS
from mrdm.runtime.files import check_json_name, check_not_input
from mrdm.runtime.wording import counted
lazy from mrdm.cli.findings import print_findings


@click.command(short_help="Find the few queries that mark a class, and test them against chance.")
@target_option("What to explain; of numbers, high or low. [default: pos, high, or the rarest]")
@click.option("--top", default=10, show_default=True, metavar="N", help="The most findings.")
@click.option("--plain", is_flag=True, help="List the best sets of keys, however alike they are.")
@click.option("--sort", type=click.Choice(["wracc", "chi2", "p"]), help="For --plain.")
@click.option("--max-literals", type=int, metavar="N", help="The most literals of a finding.")
@language_options("as many as there is time for")
@time_limit_option("Stop deepening after this long; inf for never.", DISCOVERY_SECONDS)
@output_option("Write the findings, as JSON Lines.")
@jobs_option
@max_memory_option
@data_argument
def command(data: Data, output: str | None, time_limit: float, **options: Any) -> None:
    """Find a few short queries that mark the target among the keys of DATA, each explaining what
    those before it do not, and say which of them could be chance.

    \b
    mrdm examples
    mrdm discover examples/mutagenesis
    mrdm discover bank/ --key loan --class status --target B,D -o findings.jsonl
    """
    started = time.monotonic()
    if output:
        check_not_input(output, [*data.paths, *filter(None, [options["language"]])])
        check_json_name(output)
    with show_progress("queries"):
        database = data.load(options["language"])
        if output:
            check_not_input(output, database.files)
        findings = mrdm.discover(database, time_limit=time_left(time_limit, started), **options)
    if output:
        findings.save(output)
    language = findings.language
    limits = [
        counted(language.max_literals or 0, "literal"),
        counted(language.max_vars, "variable"),
    ]
    kinds = "".join([", distinct"] * language.distinct + [", connected"] * language.connected)
    seconds = time.monotonic() - started
    say(f"Searched every query of up to {' and '.join(limits)}{kinds}, in {seconds:.1f} s")
    print_findings(findings, findings.select())
    repeat = " ".join(f"--{name.replace('_', '-')} {n}" for name, n in findings.options.items())
    more = {"time": "--time-limit", "memory": "--max-memory", None: ""}[findings.stopped_by]
    say(f"To repeat this exactly, add {repeat}" + (f"; to go deeper, raise {more}" if more else ""))
    if output:
        say(f"Wrote {output}")
