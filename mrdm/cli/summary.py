"""What `mine` and `merge` say when they are done."""

from mrdm.cli.messages import say
from mrdm.cli.tables import MOST_CLASSES, print_top
from mrdm.runtime.wording import counted
lazy from mrdm.api.result import Result


def finish(result: Result, output: str | None, seconds: float, *, stats: bool) -> None:
    if output:
        result.save(output)
    language = result.language
    classes = ", ".join(f"{size:,} {name}" for name, size in result.classes.items())
    if len(result.classes) > MOST_CLASSES:
        classes = f"{len(result.classes):,} classes"
    options = [f"count ≥ {result.min_count:,}", f"at most {counted(language.max_vars, 'variable')}"]
    options += ["distinct"] * language.distinct + ["connected"] * language.connected
    keys = f"{counted(result.keys, 'key')} of {language.bias.key.predicate}"
    say(keys + (f" ({classes})" if classes else "") + f"; {', '.join(options)}")
    say(f"Found {counted(len(result), 'closed query')} in {seconds:.2f} s")
    if stats and result.merge_stats:
        pairs, mining, merging = result.merge_stats
        say(f"Pairs in the plain product:       {pairs.product:>16,}")
        say(f"  left by variable partitioning:  {pairs.same_variables:>16,}")
        say(f"  left by diff-sets:              {pairs.diff_sets:>16,}")
        say(f"Seconds over all tasks: {mining:.3f} mining, {merging:.3f} merging")
    if len(result):
        print_top(result)
    if output:
        say(f"Wrote {output}")
    elif len(result) > 1:
        say("To keep all the queries, add -o FILE; `mrdm show FILE` then lists them.")
    if len(result.classes) > 1:
        say("For the few queries that mark a class, tested against chance, use `mrdm discover`.")
