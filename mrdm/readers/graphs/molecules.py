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
    skipped: dict[str, list[str]] = {"that RDKit cannot read": [], "without a class": []}
    for position, (place, molecule, name, label) in enumerate(records, 1):
        if molecule is None or label in _NO_CLASS:
            skipped["without a class" if molecule else "that RDKit cannot read"].append(place)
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
        raise MrdmError(f"{path} has no molecule that RDKit can read, and that has any class asked")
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
    text = read_text(path)
    first = text.lstrip().partition("\n")[0]
    separator = max("\t,;", key=first.count)
    if separator in first and (
        separator == "\t"
        or " " not in first.partition(separator)[0]
        or path.suffix.lower() == ".csv"
    ):
        reader = csv.reader(io.StringIO(text), delimiter=separator)
        rows = [(reader.line_num, [cell.strip() for cell in row]) for row in reader]
        is_split = True
    else:
        rows = list(enumerate(map(str.split, text.split("\n")), 1))
        is_split = False
    rows = [(line, row) for line, row in rows if any(row) and not row[0].startswith("#")]
    header = rows[0][1] if rows else []
    columns = [one for one in header if one == key or (not key and _SMILES_COLUMN.fullmatch(one))]
    if not columns:
        if (
            key
            or label
            or (path.suffix.lower() == ".csv" and Chem.MolFromSmiles(header[0]) is None)
        ):
            raise MrdmError(
                f"{path} has no header with a column {key or 'smiles'}; name the column that holds "
                "the SMILES with --key"
            )
        for line, (smiles, *rest) in rows:
            name = " ".join(rest[:1] if is_split else rest)
            yield Record(f"line {line}", Chem.MolFromSmiles(smiles) if smiles else None, name, None)
        return
    if len(columns) > 1:
        raise MrdmError(f"{path} has several columns of SMILES; give --key {' or '.join(columns)}")
    if label is not None and label not in header:
        raise MrdmError(f"--class: {path} has no column {label}; it has {', '.join(header)}")
    name = next((one for one in header if _NAME_COLUMN.fullmatch(one) and one != label), "")
    for line, row in rows[1:]:
        if len(row) > len(header) and (is_split or label):
            raise SourceError(f"the header has only {len(header)} columns", Place(str(path), line))
        cells = dict(zip(header, row, strict=False))
        molecule = Chem.MolFromSmiles(cells[columns[0]]) if cells.get(columns[0]) else None
        yield Record(f"line {line}", molecule, cells.get(name, ""), label and cells.get(label, ""))
