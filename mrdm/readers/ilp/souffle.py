"""Soufflé's relations: `Name.facts`, with tabs. A `Name.expected` is a relation to explain."""

import math
import re
from collections.abc import Iterable, Sequence
from pathlib import Path

import numpy as np

from mrdm.errors import MrdmError
from mrdm.logic.constants import atom, number, to_python
from mrdm.logic.facts import first_rows, unique_rows
from mrdm.logic.program import Program
from mrdm.logic.relations import Table
from mrdm.readers.defaults import add_examples, mode
from mrdm.readers.lines import as_written, lines_of, tidy_text
from mrdm.syntax.limits import MAX_ARITY

MOST_NEGATIVES = 100_000


def read(files: Sequence[Path], program: Program) -> None:
    inputs, expected = {}, {}
    for path in files:
        if path.suffix.lower() == ".dl":
            program.log.note(f"The rules in {path} are Soufflé's, and are not run")
        elif program.log.add_file(path) and (table := _table(path, program)) is not None:
            if path.suffix.lower() == ".expected":
                expected[path.stem] = table
            else:
                inputs[path] = table
                program.facts.add_table(atom(path.stem), table)
    head, options = program.key.head, program.options
    name = options.key or (str(to_python(head.name)) if head else None)
    if name is None and len(expected) > 1:
        raise MrdmError(f"several relations are expected; give --key {' or '.join(expected)}")
    name = name or next(iter(expected), "")
    if name in expected and not program.key.examples:
        positives = unique_rows(expected.pop(name))
        if head is None:
            program.key.set_head(mode(atom(name), *["+?"] * positives.shape[1]))
        add_examples(program, atom(name), positives, _others(positives, inputs.values(), program))
    if expected:
        program.log.note(f"Not used: {', '.join(f'{name}.expected' for name in expected)}")


def _table(path: Path, program: Program) -> Table | None:
    text = tidy_text(path, program) + "\n"
    lines = lines_of(text.replace("\t\n", "\t\t\n"), str(path), "\t")  # a last field may be empty
    if not len(lines.sizes):
        program.log.note(f"{path} is empty")
        return None
    width = int(lines.sizes[0])
    lines.refuse(lines.sizes > MAX_ARITY, f"a fact has at most {MAX_ARITY} arguments")
    lines.refuse(lines.sizes != width, f"the first line has {width} fields, with tabs between them")
    return program.facts.number(map(_constant, lines.texts))[lines.cells].reshape(-1, width)


def _constant(text: str) -> str:
    is_float = "." in text and re.fullmatch(r"-?(0|[1-9]\d*)\.\d+", text)
    return number(float(text)) if is_float else as_written(text)


def _others(positives: Table, inputs: Iterable[Table], program: Program) -> Table:
    """The tuples that are not expected. An argument ranges over the columns that it meets."""
    columns = [np.unique(column) for table in inputs for column in table.T]
    domains = [
        np.unique(np.concatenate([own, *(one for one in columns if np.isin(one, own).any())]))
        for own in positives.T
    ]
    domains = [domain[program.facts.spell(domain).argsort()] for domain in domains]
    if math.prod(map(len, domains)) <= MOST_NEGATIVES + len(positives):
        rows = np.stack(np.meshgrid(*domains), axis=-1).reshape(-1, len(domains))
        program.log.note("The expected tuples are pos, and all others over the same columns neg")
    else:
        random = np.random.RandomState(0)
        rows = np.column_stack([random.choice(domain, MOST_NEGATIVES) for domain in domains])
        program.log.note("The expected tuples are pos, and a seeded sample of the others neg")
    both: Table = np.concatenate([positives, rows])
    return both[first_rows(both)[len(positives) :]]
