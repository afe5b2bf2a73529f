"""The files of ACE, the system that holds WARMR and Tilde: `.kb`, `.bg` and `.s`."""

from collections.abc import Sequence
from pathlib import Path

from mrdm.logic.program import Program
from mrdm.readers.ilp.ace.models import ModelReader
from mrdm.readers.ilp.ace.settings import Settings


def read(files: Sequence[Path], program: Program) -> None:
    reader, settings = ModelReader(program), Settings(program)
    for path in files:
        if path.suffix.lower() == ".s":
            settings.read_file(path)
        else:
            reader.read_file(path)
    settings.apply(reader.finish())
