"""Molecules as graphs of their heavy atoms: SMILES, in lines or a column, and SDF."""

import io
import re
import sys
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from mrdm.errors import MrdmError, Place, SourceError
from mrdm.logic.graphs import MOLECULES
from mrdm.logic.program import Program
from mrdm.readers.foreign import opening
from mrdm.readers.graphs.encoding import GraphSet, add_graphs
from mrdm.readers.lines import as_written, tidy_text
from mrdm.runtime.extras import needs_extra
from mrdm.runtime.wording import counted
from mrdm.tables.csvfile import CsvFile
from mrdm.tables.names import find, lookup

with needs_extra("molecules"):
    from rdkit import Chem, rdBase

type Rows = list[tuple[int, list[str]]]
"""Each with the number of its line."""

_SMILES_COLUMN = re.compile(r"(.*[_ ])?(iso)?smiles|mol", re.IGNORECASE)
_NAME_COLUMN = re.compile(r"(.*[_ ])?(id|name)", re.IGNORECASE)
_UNREAD, _UNCLASSED = "that RDKit cannot read", "without a class"
_NO_CLASS = ("", "NA", "N/A", "NaN", "nan", "NULL", "?", "#N/A")
# A number, or a spreadsheet's error.
_NO_COMMENT = re.compile(r"#(\d+|N/A|[A-Z/0]+[!?])")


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
                path,
                _sdf(path, label, program) if _is_sdf(path) else _smiles(path, key, label, program),
                program,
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


def _sdf(path: Path, label: str | None, program: Program) -> Iterator[Record]:
    fields = set[str]()
    data = io.BytesIO(tidy_text(path, program).rstrip().encode() + b"\n")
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


def _smiles(path: Path, key: str | None, label: str | None, program: Program) -> Iterator[Record]:
    """Lines of `SMILES NAME`, or a table whose header names the column."""

    def columns_in(row: list[str]) -> list[str]:
        named = filter(None, [lookup(key, row)]) if key else filter(_SMILES_COLUMN.fullmatch, row)
        return list(named)

    rows = _rows(path, columns_in, program)
    header = rows[0][1] if rows else []
    columns = columns_in(header)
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
    label = label and find(label, header, f"--class: {path} has no column")
    name = next((one for one in header if _NAME_COLUMN.fullmatch(one) and one != label), "")
    for line, row in rows[1:]:
        if label and any(row[len(header) :]):
            raise SourceError(f"the header has only {len(header)} columns", Place(str(path), line))
        cells = dict(zip(header, row, strict=False))
        molecule = _parsed(cells.get(columns[0], ""))
        yield Record(f"line {line}", molecule, cells.get(name, ""), label and cells.get(label, ""))


def _rows(path: Path, is_header: Callable[[list[str]], object], program: Program) -> Rows:
    if is_table := path.suffix.lower() in (".csv", ".tsv"):
        file = CsvFile.open(path, program.options.encoding, is_header)
        rows = replace(file, start=0).top(sys.maxsize)
        above = file.skipped if is_header(rows[file.skipped]) else 0
    else:
        text, above = tidy_text(path, program), 0
        separator = "\t" if "\t" in text else None
        rows = [line.split(separator) for line in text.split("\n")]
    stripped = enumerate(([cell.strip() for cell in row] for row in rows[above:]), above + 1)
    filled = [(line, row) for line, row in stripped if any(row)]
    kept = [
        (line, row)
        for line, row in filled
        if row[0][:1] != "#" or _NO_COMMENT.fullmatch(row[0]) or (is_table and any(row[1:]))
    ]
    if comments := len(filled) - len(kept):
        program.log.note(f"{path}: skipped {counted(comments, 'comment')}, with #")
    return kept


def _without_header(rows: Rows) -> Iterator[Record]:
    """The SMILES stand before or after the name."""
    at = max(
        (0, 1), key=lambda at: sum(bool(_parsed("".join(r[at : at + 1]))) for _, r in rows[:9])
    )
    for line, row in rows:
        name = row[0] if at else " ".join(row[1:])
        yield Record(f"line {line}", _parsed("".join(row[at : at + 1])), name, None)


def _parsed(smiles: str) -> Any:
    return Chem.MolFromSmiles(smiles) if smiles else None
