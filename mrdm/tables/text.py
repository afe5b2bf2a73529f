"""Opens the text of a table or of transactions."""

import codecs
import csv
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TextIO

from mrdm.errors import MrdmError


@contextmanager
def open_text(path: Path, encoding: str | None) -> Iterator[TextIO]:
    try:
        name = codecs.lookup(encoding or "utf-8").name
        lines = path.open(encoding="utf-8-sig" if name == "utf-8" else name, newline="")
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
