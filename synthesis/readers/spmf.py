"""SPMF's text formats."""

import os
import re
from pathlib import Path

from mrdm.errors import MrdmError, Place, SourceError
from mrdm.tables.text import open_text
from synthesis.items import Item
from synthesis.kernels.scanner import ScanError, Scanner
from synthesis.transactions import Transactions, normalized

SLICE = 2**24  # bytes between two chances for Ctrl-C

_LINE = re.compile(rb"[^\r\n]*")
_NAME = re.compile(r"@ITEM\s*=\s*([0-9]{1,100})\s*=(.*)")


class Document:
    """The bytes of a file, which know their line numbers."""

    def __init__(self, path: str | os.PathLike[str], encoding: str | None = None) -> None:
        self.name = os.fspath(path)
        with open_text(Path(path), encoding) as file:
            self.text = file.read().encode()

    def error(self, complaint: str, offset: int) -> MrdmError:
        before = self.text[:offset]
        line = before.count(b"\n") + before.count(b"\r") - before.count(b"\r\n") + 1
        start = max(before.rfind(b"\n"), before.rfind(b"\r")) + 1
        column = len(before[start:].decode(errors="replace")) + 1
        shown = "".join(char if char.isprintable() else " " for char in self._line_from(start))
        return SourceError(complaint, Place(self.name, line, column, shown))

    def scan(self, patterns: bool) -> Scanner:
        scanner = Scanner(self.text, patterns)
        try:
            while scanner.scan(SLICE):
                pass
        except ScanError as error:
            raise self.error(*error.args) from None
        return scanner

    def names(self, scanner: Scanner) -> dict[Item, str]:
        names: dict[Item, str] = {}
        for offset in scanner.directives:
            line = self._line_from(offset)
            if match := _NAME.fullmatch(line):
                names[int(match[1])] = match[2].strip()
            elif line.startswith("@ITEM"):
                raise self.error("expected a name, as in `@ITEM=12=bread`", offset)
        return names

    def _line_from(self, offset: int) -> str:
        return next(_LINE.finditer(self.text, offset))[0].decode()


def read_transactions(path: str | os.PathLike[str], encoding: str | None = None) -> Transactions:
    document = Document(path, encoding)
    scanner = document.scan(patterns=False)
    starts, items, utilities, _ = scanner.arrays()
    labels = list(map(int, scanner.vocabulary()))
    raw = Transactions(starts, items, utilities, labels, scanner.scale, document.names(scanner))
    return normalized(raw, document.name)


def read_names(path: str | os.PathLike[str], encoding: str | None = None) -> dict[Item, str]:
    """The names that the lines `@ITEM=12=bread` of an SPMF file give."""
    document = Document(path, encoding)
    if names := document.names(document.scan(patterns=False)):
        return names
    raise MrdmError(f"{document.name} has no names, which look like `@ITEM=12=bread`")
