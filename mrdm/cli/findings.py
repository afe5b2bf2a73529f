"""Findings, for a terminal."""

import click

from mrdm.cli.messages import say
from mrdm.cli.tables import print_table
from mrdm.runtime.wording import counted
lazy from mrdm.api.findings import Findings
lazy from mrdm.api.result import Selection

_SMALLEST_SHOWN = 1e-300


def print_findings(findings: Findings, selection: Selection) -> None:
    """The table and the conclusion go to standard output, and the target to standard error."""
    columns, base = selection.columns(), findings.base_rate
    keys = f"{counted(findings.keys, 'key')} of {findings.language.bias.key.predicate}"
    table = {"keys": [f"{count:d}" for count in columns["count"]]}
    if "rate" in columns:
        hits = round(base * findings.keys)
        say(f"Target: {findings.target}, with {hits:,} of the {keys}: a base rate of {base:.1%}")
        pairs = zip(columns["count"], columns["rate"], strict=True)
        table["target"] = [f"{count * rate:.0f}" for count, rate in pairs]
        table["rate"] = [f"{rate:.1%}" for rate in columns["rate"]]
        table["base"] = [f"{base:.1%}"] * len(selection)
    else:
        say(f"Target: {findings.target} of the class, whose mean over the {keys} is {_short(base)}")
        table["mean"] = list(map(_short, columns["mean"]))
        table["base"] = [_short(base)] * len(selection)
    table["p"] = [f"{p:.2g}" if p > _SMALLEST_SHOWN else "<1e-300" for p in columns["p"]]
    table["adjusted_p"] = ["-" if p is None else f"{p:.3f}" for p in columns["adjusted_p"]]
    table |= {name: columns[name] for name in ("verdict", "smarts", "query") if name in columns}
    if len(selection):
        print_table(table)
    click.echo(findings.conclusion)


def _short(number: float) -> str:
    return f"{number:,.0f}" if 1000 <= abs(number) < 1e15 else f"{number:.4g}"
