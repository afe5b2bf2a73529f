"""Molecules as graphs of their heavy atoms: SMILES, in lines or a column, and SDF."""

import csv
import io
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from mrdm.errors import MrdmError, Place, SourceError
from mrdm.logic.graphs import MOLECULES
from mrdm.logic.program import Program
from mrdm.readers.foreign import opening
from mrdm.readers.graphs.encoding import GraphSet, add_graphs
from mrdm.readers.lines import as_written
from mrdm.runtime.extras import needs_extra
from mrdm.syntax.source import read_text

with needs_extra("molecules"):
    from rdkit import Chem, rdBase

_SMILES_COLUMN = re.compile(r"(.*[_ ])?(iso)?smiles|mol", re.IGNORECASE)
_NAME_COLUMN = re.compile(r"(.*[_ ])?(id|name)", re.IGNORECASE)
_UNREAD, _UNCLASSED = "that RDKit cannot read", "without a class"
_NO_CLASS = ("", "NA", "N/A", "NaN", "nan", "NULL", "?")


class Record(NamedTuple):
    place: str
    molecule: Any
    """None if RDKit cannot read it."""
    name: str
    label: str | None


def read(files: Sequence[Path], program: Program) -> None:
    options = program.options
    key = None if options.key == MOLECULES.graph else options.key
    has_own_classes = any(one.name == options.class_column for one in program.facts.predicates)
    label = None if has_own_classes else options.class_column
    program.options = replace(
        options, key=None, class_column=None if label else options.class_column
    )
    with rdBase.BlockLogs():
        sets = [
            _graphs(
                path, _sdf(path, label) if _is_sdf(path) else _smiles(path, key, label), program
            )
            for path in files
            if program.log.add_file(path)
        ]
    add_graphs(sets, program, MOLECULES)


def _graphs(path: Path, records: Iterator[Record], program: Program) -> GraphSet:
    names, labels, sizes, elements, ends, kinds = [], [], [], list[str](), list[int](), []
    skipped: dict[str, list[str]] = {_UNREAD: [], _UNCLASSED: []}
    for position, (place, molecule, name, label) in enumerate(records, 1):
        if molecule is None or label in _NO_CLASS:
            skipped[_UNCLASSED if molecule else _UNREAD].append(place)
            continue
        if molecule.GetNumHeavyAtoms() < molecule.GetNumAtoms():
            molecule = Chem.RemoveAllHs(molecule, sanitize=False)
        start, size = len(elements), molecule.GetNumAtoms()
        elements += map(Chem.Atom.GetSymbol, map(molecule.GetAtomWithIdx, range(size)))
        for bond in map(molecule.GetBondWithIdx, range(molecule.GetNumBonds())):
            ends += start + bond.GetBeginAtomIdx(), start + bond.GetEndAtomIdx()
            kinds.append(bond.GetBondType())
        names.append(name or str(position))
        labels += [] if label is None else [label]
        sizes.append(size)
    if not names:
        wanted = "with a class" if skipped[_UNCLASSED] else "that RDKit can read"
        raise MrdmError(f"{path} has no molecule {wanted}")
    for cause, places in skipped.items():
        if places:
            program.log.warn_once(
                f"{path}: skipped the molecules {cause} ({len(places):,}): "
                f"{', '.join(places[:5])}{', ...' * (len(places) > 5)}"
            )
    number = program.facts.number
    spelt = {one: as_written(str(one).lower()) for one in {*elements, *kinds}}
    return GraphSet(
        number(map(as_written, names)),
        number(map(as_written, labels)) if labels else None,
        np.arange(len(sizes), dtype=np.int32).repeat(sizes),
        number(map(spelt.__getitem__, elements)),
        np.array(ends, np.int32).reshape(-1, 2),
        number(map(spelt.__getitem__, kinds)),
    )


def _is_sdf(path: Path) -> bool:
    return path.suffix.lower() in (".sdf", ".sd", ".mol") or b"\nM  END" in opening(path)


def _sdf(path: Path, label: str | None) -> Iterator[Record]:
    fields = set[str]()
    data = io.BytesIO(read_text(path).rstrip().encode() + b"\n")
    for position, molecule in enumerate(Chem.ForwardSDMolSupplier(data), 1):
        name, value = "", None
        if molecule is not None:
            name = molecule.GetProp("_Name").strip()
            if label is not None:
                value = molecule.GetProp(label).strip() if molecule.HasProp(label) else ""
                fields.update(molecule.GetPropNames())
        yield Record(f"record {position}", molecule, name, value)
    if label is not None and label not in fields:
        raise MrdmError(f"--class: {path} has no field {label}; it has {', '.join(sorted(fields))}")


def _smiles(path: Path, key: str | None, label: str | None) -> Iterator[Record]:
    """Lines of `SMILES NAME`, or a table whose header names the column."""
    rows = _rows(path)
    header = rows[0][1] if rows else []
    columns = [one for one in header if (one == key if key else _SMILES_COLUMN.fullmatch(one))]
    if not columns and (key or label):
        raise MrdmError(
            f"{path} has no header with a column {key or 'smiles'}; --key names the column of the "
            "SMILES, and --class that of the classes"
        )
    if not columns:
        yield from _without_header(rows)
        return
    if len(columns) > 1:
        raise MrdmError(f"{path} has several columns of SMILES; give --key {' or '.join(columns)}")
    if label is not None and label not in header:
        raise MrdmError(f"--class: {path} has no column {label}; it has {', '.join(header)}")
    name = next((one for one in header if _NAME_COLUMN.fullmatch(one) and one != label), "")
    for line, row in rows[1:]:
        if label and any(row[len(header) :]):
            raise SourceError(f"the header has only {len(header)} columns", Place(str(path), line))
        cells = dict(zip(header, row, strict=False))
        molecule = _parsed(cells.get(columns[0], ""))
        yield Record(f"line {line}", molecule, cells.get(name, ""), label and cells.get(label, ""))


def _rows(path: Path) -> list[tuple[int, list[str]]]:
    """Each with the number of its line. Blanks divide the cells only if nothing else does."""
    lines = [
        (number, line)
        for number, line in enumerate(read_text(path).split("\n"), 1)
        if line.strip(" \t,;") and not line.startswith("#")
    ]
    first = lines[0][1].rstrip() if lines else ""
    separator = "\t" if "\t" in first else max(",;", key=first.count)
    if separator == "\t" or path.suffix.lower() == ".csv" or separator in first.split(" ")[0]:
        return [
            (number, [cell.strip() for cell in next(csv.reader([line], delimiter=separator))])
            for number, line in lines
        ]
    return [(number, line.split()) for number, line in lines]


def _without_header(rows: list[tuple[int, list[str]]]) -> Iterator[Record]:
    """The SMILES stand before or after the name."""
    at = max(
        (0, 1), key=lambda at: sum(bool(_parsed("".join(r[at : at + 1]))) for _, r in rows[:9])
    )
    for line, row in rows:
        name = row[0] if at else " ".join(row[1:])
        yield Record(f"line {line}", _parsed("".join(row[at : at + 1])), name, None)


def _parsed(smiles: str) -> Any:
    return Chem.MolFromSmiles(smiles) if smiles else None
