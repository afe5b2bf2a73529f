"""A language as a mode file."""

from collections.abc import Iterator

from mrdm.logic.language import Bias
from mrdm.logic.program import Program


def mode_lines(program: Program, bias: Bias) -> Iterator[str]:
    yield "% Edit these modes, and give this file to mrdm together with the data."
    yield from dict.fromkeys(program.declared.preamble)
    yield f":- modeh(1, {program.key.head})."
    yield from (f":- keys({source.name}/{source.arity})." for source in program.key.sources)
    for mode in bias.modes:
        yield f":- modeb(*, {mode})."
        if mode in bias.cut_points:
            yield f":- cut_points({mode}, [{', '.join(bias.cut_points[mode])}])."
    if program.declared.spare_modes:
        yield from ("", "% Left out: the same for all, different for each, or a way back.")
        yield from (f"% :- modeb(*, {mode})." for mode in program.declared.spare_modes)
    if bias.definitions:
        yield from ("", *bias.definitions)
