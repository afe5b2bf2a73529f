"""Which reader takes which files. A new format is one module and one entry in FORMATS."""

from collections.abc import Callable, Iterable, Sequence
from importlib import import_module
from pathlib import Path
from typing import NamedTuple, TypeAlias

from mrdm.errors import MrdmError
from mrdm.program import Program

Claim: TypeAlias = Callable[[Sequence[Path]], list[Path]]


class Format(NamedTuple):
    """`module` has `read(files, program)`. `claim` picks its files from those still unclaimed."""

    module: str
    claim: Claim


def _ending_in(*extensions: str) -> Claim:
    return lambda files: [path for path in files if path.suffix.lower() in extensions]


DATALOG = Format("datalog", _ending_in(".pl", ".pro", ".prolog", ".dl", ".datalog"))
FORMATS = (DATALOG,)


def read_paths(paths: Iterable[Path], program: Program) -> None:
    """Read files, and the files of known formats that stand directly in folders.

    A file that is given by name, and that no format claims, is Datalog.
    """
    files = [file for path in paths for file in _files_of(path)]
    claimed, unknown = _claims(files)
    datalog = {*claimed[DATALOG], *unknown}
    claimed[DATALOG] = [path for path in files if path in datalog]
    for entry, own in claimed.items():
        if own:
            import_module(f"mrdm.readers.{entry.module}").read(own, program)


def _claims(files: Sequence[Path]) -> tuple[dict[Format, list[Path]], Sequence[Path]]:
    claimed = {}
    for entry in FORMATS:
        claimed[entry] = entry.claim(files)
        taken = set(claimed[entry])
        files = [path for path in files if path not in taken]
    return claimed, files


def _files_of(path: Path) -> list[Path]:
    if not path.exists():
        raise MrdmError(f"there is no file or folder {path}")
    if not path.is_dir():
        return [path]
    visible = sorted(file for file in path.iterdir() if file.is_file() and file.name[0] != ".")
    unknown = set(_claims(visible)[1])
    if len(unknown) == len(visible):
        raise MrdmError(f"the folder {path} has no data file, such as a .pl file, directly in it")
    return [file for file in visible if file not in unknown]
