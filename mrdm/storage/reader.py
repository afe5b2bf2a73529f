"""Read a result, request or answer file, trusting nothing in it."""

import json
import zlib
from collections import defaultdict
from collections.abc import Hashable, Iterator
from dataclasses import replace
from itertools import count, islice
from pathlib import Path
from typing import Any, TextIO

import numpy as np

from mrdm.errors import MrdmError, Place, SourceError
from mrdm.logic.labels import Label, is_overloaded, labels_of, sort_labels, variable_types
from mrdm.logic.literals import Literal
from mrdm.queries.alphabet import stride_of
from mrdm.runtime.files import PathLike
from mrdm.storage.checking import first_outside_language
from mrdm.storage.consistency import flaws
from mrdm.storage.header import Header
from mrdm.storage.metadata import FORMATS, VERSION, features_from, header_from
from mrdm.storage.order import written_order
from mrdm.storage.queries import QuerySet
from mrdm.syntax.parser import parse_literal

_LONGEST_HEADER = 2**26
_MALFORMED = (ArithmeticError, LookupError, RecursionError, TypeError, ValueError, zlib.error)


def read_header(path: PathLike) -> Header:
    with open_text(path) as file:
        return _read_header(file, str(path))[0]


def read_queries(path: PathLike) -> QuerySet:
    with open_text(path) as file:
        header, fields = _read_header(file, str(path))
        reader = _QueryReader(header, str(path))
        for number, line in enumerate(file, 2):
            if not line.isspace():
                reader.add(line, number)
    if fields.get("queries") != len(reader.lines):
        raise MrdmError(
            f"{path} is cut off or was edited: its header announces {fields.get('queries')} "
            f"queries, and it has {len(reader.lines)}"
        )
    try:
        features = features_from(fields, len(reader.lines))
    except _MALFORMED as error:
        raise SourceError("the header's features are damaged", Place(str(path), 1)) from error
    queries = reader.finish()
    if header.kind != "findings":  # whose lines say their rank
        queries = queries.take(written_order(queries))
    return replace(queries, features=features)


def open_text(path: PathLike) -> TextIO:
    return Path(path).open(encoding="utf-8-sig", errors="surrogateescape")


def _read_header(file: TextIO, name: str) -> tuple[Header, dict[str, Any]]:
    try:
        fields = json.loads(file.readline(_LONGEST_HEADER))
        json.dumps(fields, ensure_ascii=False).encode()  # no lone surrogate, raw or escaped
        if "literals" in fields and "format" not in fields:
            raise MrdmError(f"{name} starts with a query; its header must be the first line")
        if fields["format"] not in FORMATS.values():
            raise ValueError
    except _MALFORMED:
        raise MrdmError(
            f"{name} is not a file that mrdm wrote with -o, or its first line is cut off"
        ) from None
    if fields.get("version") != VERSION:
        raise MrdmError(
            f"{name} has format version {fields.get('version')!r}, and this mrdm reads version "
            f"{VERSION}; upgrade mrdm"
        )
    try:
        return header_from(fields), fields
    except (*_MALFORMED, MrdmError) as error:
        raise SourceError(f"the header is damaged: {_cause(error)}", Place(name, 1)) from error


def _cause(error: Exception) -> str:
    return f"{error} is missing" if isinstance(error, KeyError) else str(error)


class _QueryReader:
    """Numbers the different literals as they come, so that each is parsed once."""

    def __init__(self, header: Header, name: str) -> None:
        self.header, self.name = header, name
        self.lines: list[int] = []
        self._bias = header.language.bias
        self._key_atom = str(Literal(self._bias.key.name, tuple(range(len(self._bias.key.slots)))))
        self._typed = is_overloaded(self._bias)
        self._numbers: dict[Hashable, int] = defaultdict(count().__next__)
        self._parsed: list[tuple[Label, list[int]]] = []
        self._members: list[int] = []
        self._starts = [0]
        self._tallies: list[int] = []

    def add(self, line: str, number: int) -> None:
        try:
            self._add(json.loads(line.encode()))
        except json.JSONDecodeError:
            raise SourceError("this line is cut off or damaged", Place(self.name, number)) from None
        except (*_MALFORMED, MrdmError) as error:
            message = f"this query is damaged: {_cause(error)}"
            raise SourceError(message, Place(self.name, number)) from error
        self.lines.append(number)

    def _add(self, query: dict[str, Any]) -> None:
        key_atom, *literals = query["literals"]
        if key_atom != self._key_atom:
            raise ValueError(f"it does not start with {self._key_atom}")
        if self._typed:
            types = tuple(query["types"])
            literals = [(text, types) for text in literals]
        self._members += map(self._numbers.__getitem__, literals)
        self._starts.append(len(self._members))
        if missing := len(self._numbers) - len(self._parsed):
            fresh: Iterator[Any] = islice(reversed(self._numbers), missing)
            self._parsed += reversed([self._parse(literal) for literal in fresh])
        tally = [query["count"], 0]
        for name in self.header.classes:
            tally.append(query["classes"][name])
        for value in tally:
            if type(value) is not int or not 0 <= value <= self.header.keys:
                raise ValueError(f"{value!r:.40} is not a number of keys")
        self._tallies += tally

    def _parse(self, entry: Any) -> tuple[Label, list[int]]:
        text, types = entry if self._typed else (entry, None)
        literal = parse_literal(text)
        variables = [arg for arg in literal.args if isinstance(arg, int)]
        if max(variables, default=0) < self.header.language.max_vars:
            for label in labels_of(self._bias, literal):
                if not types or variable_types(label) == [types[number] for number in variables]:
                    return label, variables
        raise ValueError(f"{text} is not in the language")

    def finish(self) -> QuerySet:
        labels = sort_labels(self._bias, (label for label, _ in self._parsed))
        numbers = {label: number for number, label in enumerate(labels)}
        literals = np.zeros((len(self._parsed), stride_of(self._bias)), np.int32)
        for row, (label, variables) in zip(literals, self._parsed, strict=True):
            row[: 1 + len(variables)] = numbers[label], *variables
        literals, rows = np.unique(literals, axis=0, return_inverse=True)
        members, starts = rows.ravel().astype(np.int32)[self._members], np.array(self._starts)
        variables_per_query = np.full(len(self.lines), len(self._bias.key.slots), np.int32)
        owners = np.repeat(np.arange(len(self.lines)), np.diff(starts))
        np.maximum.at(variables_per_query, owners, literals[:, 1:].max(1, initial=0)[members] + 1)
        tallies = np.array(self._tallies, np.int64).reshape(-1, 2 + len(self.header.classes))
        queries = QuerySet(
            self.header, labels, literals, members, starts, variables_per_query, tallies
        )
        for indexes, flaw in flaws(queries):
            if len(indexes):
                raise SourceError(f"this query {flaw}", Place(self.name, self.lines[indexes.min()]))
        if (stray := first_outside_language(queries)) is not None:
            raise SourceError(
                "this query is not in the language", Place(self.name, self.lines[stray])
            )
        return queries
