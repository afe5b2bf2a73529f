"""Opens the text of a table or of transactions, which may be compressed."""

import codecs
import csv
import io
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from pathlib import Path
from typing import IO, TextIO
lazy import lzma
lazy import zipfile
lazy import zlib

from mrdm.errors import MrdmError

_PACKERS = {".gz": "gzip", ".bz2": "bz2", ".xz": "lzma", ".zip": "zipfile"}


def unpacked(path: Path) -> Path:
    """The name without the suffix of a compression."""
    return path.with_suffix("") if path.suffix.lower() in _PACKERS else path


@contextmanager
def open_text(path: Path, encoding: str | None) -> Iterator[TextIO]:
    with path.open("rb") if unpacked(path) == path else _unpacking(path) as data:
        try:
            name = codecs.lookup(encoding or "utf-8").name
            lines = io.TextIOWrapper(data, "utf-8-sig" if name == "utf-8" else name, newline="")
        except LookupError:
            raise MrdmError(
                f"--encoding: {encoding} is not a text encoding, such as cp1252 or utf-16"
            ) from None
        try:
            with lines:
                yield lines
        except UnicodeError:
            raise MrdmError(
                f"{path} is not {encoding or 'UTF-8'} text; name its encoding with "
                "--encoding, such as cp1252 or utf-16, or save it as UTF-8"
            ) from None
        except csv.Error as error:
            raise MrdmError(f"{path}: malformed CSV: {error}; check the quotes") from None


@contextmanager
def _unpacking(path: Path) -> Iterator[IO[bytes]]:
    try:
        if path.suffix.lower() != ".zip":
            yield import_module(_PACKERS[path.suffix.lower()]).open(path)
            return
        with zipfile.ZipFile(path) as archive:
            names = [one for one in archive.namelist() if not one.startswith("__MACOSX/")]
            if len(names) != 1:
                raise MrdmError(f"{path} does not hold just one file; unpack it first")
            yield archive.open(names[0])
    except (
        OSError,
        EOFError,
        RuntimeError,
        lzma.LZMAError,
        zipfile.BadZipFile,
        zlib.error,
    ) as error:
        raise MrdmError(f"cannot unpack {path}: {error}") from None
