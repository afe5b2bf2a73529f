"""Which reader takes which files. A new format is one module and one entry in FORMATS."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from importlib import import_module
from pathlib import Path
from typing import NamedTuple, TypeAlias

from mrdm.errors import MrdmError
from mrdm.logic.program import Program

Claim: TypeAlias = Callable[[Sequence[Path]], list[Path]]

_TU_FILE = re.compile(r"(.+?)_(A|graph_indicator|(graph|node|edge)_(labels|attributes))\.txt")


class Format(NamedTuple):
    """`module` has `read(files, program)`.

    `claim` picks its files from those still unclaimed, and adds any that belong with them.
    """

    module: str
    claim: Claim


def _ending_in(*extensions: str) -> Claim:
    return lambda files: [path for path in files if path.suffix.lower() in extensions]


def _popper(files: Sequence[Path]) -> list[Path]:
    """Our own modes may be called `bias.pl` too, so its text decides."""
    for bias in files:
        if bias.name == "bias.pl" and re.search(rb"(head|body)_pred *\(", bias.read_bytes()):
            return [bias, bias.with_name("bk.pl"), bias.with_name("exs.pl")]
    return []


def _graphs(files: Sequence[Path]) -> list[Path]:
    """Any file of a TU Dortmund data set stands for the set, which its edges name."""
    matches = ((path, _TU_FILE.fullmatch(path.name)) for path in files)
    own = [
        path for path, match in matches if match and path.with_name(f"{match[1]}_A.txt").exists()
    ]
    return own + _ending_in(".lg", ".gspan")(files)


def _aleph(files: Sequence[Path]) -> list[Path]:
    own = _ending_in(".b", ".f", ".n")(files)
    return own if _ending_in(".b")(own) else _beside(own, ".b") + own


def _ace(files: Sequence[Path]) -> list[Path]:
    """A `.kb` that comes with files of another format, such as modes, leaves its `.s` out."""
    own = _ending_in(".kb", ".bg", ".s")(files)
    wanted = [".kb", ".bg", ".s"] if len(own) == len(files) else [".kb", ".bg"]
    missing = [suffix for suffix in wanted if not _ending_in(suffix)(own)]
    return own + [path for suffix in missing for path in _beside(own, suffix)]


def _beside(files: Sequence[Path], suffix: str) -> list[Path]:
    return list(filter(Path.is_file, dict.fromkeys(path.with_suffix(suffix) for path in files)))


ACE = Format("ilp.ace", _ace)
ALEPH = Format("ilp.aleph", _aleph)
# Aleph's dialect is Datalog with more declarations, which any Datalog file may use.
DATALOG = Format("ilp.aleph", _ending_in(".pl", ".pro", ".prolog", ".dl", ".datalog"))
TABLES = (
    Format("tables.csvfiles", _ending_in(".csv", ".tsv")),
    Format("tables.sqlite", _ending_in(".sqlite", ".sqlite3", ".db")),
)
NAMED = {
    "prolog": DATALOG,
    "graphs": Format("graphs.files", _graphs),
    "baskets": Format("baskets", _ending_in(".basket", ".baskets")),
}
"""What `--read-as` takes."""
FORMATS = (ACE, Format("ilp.popper", _popper), ALEPH, *NAMED.values(), *TABLES)

# The file that makes a task, and whose stem names it.
_TASKS = {ALEPH: ".b", ACE: ".kb"}


def read_paths(paths: Iterable[Path], program: Program, text: str | None = None) -> None:
    """Read files, the data files that stand directly in folders, and the examples in the options.

    A file that is given by name, and that no format claims, is Datalog. So is `text`.
    """
    files = [file for path in paths for file in _files_of(path, program)]
    claimed: dict[str, list[Path]] = defaultdict(list)
    chosen = NAMED.get(program.options.read_as or "")
    for entry in (DATALOG,) if chosen else FORMATS:
        claimed[entry.module] += entry.claim(files)
        taken = set(claimed[entry.module])
        files = [path for path in files if path not in taken]
    claimed[(chosen or DATALOG).module] += files
    has_examples = program.options.pos or program.options.neg
    for module, own in claimed.items():
        if module == DATALOG.module and (own or has_examples or text is not None):
            import_module(f"mrdm.readers.{module}").read(own, program, text)
        elif own:
            import_module(f"mrdm.readers.{module}").read(own, program)


def example_files(paths: Iterable[Path], suffix: str) -> list[Path]:
    """Of a folder, the files that end in `suffix` or, if it has none, its Datalog files."""
    found = []
    for path in paths:
        if not path.exists():
            raise MrdmError(f"there is no file or folder {path}")
        own = [path]
        if path.is_dir():
            own = _ending_in(suffix)(_visible(path)) or DATALOG.claim(_visible(path))
        if not own:
            raise MrdmError(f"the folder {path} has no {suffix} or .pl file directly in it")
        found += own
    return found


def _files_of(path: Path, program: Program) -> list[Path]:
    if path.is_dir():
        return _data_in(path, program)
    if path.exists():
        return [path]
    for suffix in _TASKS.values():
        if (task := Path(f"{path}{suffix}")).is_file():
            return [task]
    raise MrdmError(f"there is no file or folder {path}")


def _data_in(folder: Path, program: Program) -> list[Path]:
    """The first format that a folder holds is its data. The rest may be scripts or output."""
    visible = _visible(folder)
    tables = [path for entry in TABLES for path in entry.claim(visible)]
    for entry in FORMATS:
        own = _task_in(folder, entry) if entry in _TASKS else entry.claim(visible)
        if own and entry in TABLES:
            return tables
        if own:
            return own + tables if entry is DATALOG and program.options.key else own
    raise MrdmError(f"the folder {folder} has no data file, such as a .pl file, directly in it")


def _task_in(folder: Path, entry: Format) -> list[Path]:
    tasks = _ending_in(_TASKS[entry])(_visible(folder))
    if len(tasks) > 1:
        names = ", ".join(task.name for task in tasks)
        raise MrdmError(f"the folder {folder} holds several tasks; name one of {names}")
    return entry.claim(tasks)


def _visible(folder: Path) -> list[Path]:
    return sorted(file for file in folder.iterdir() if file.is_file() and file.name[0] != ".")
