"""Which reader takes which files. A new format is one module and one entry in FORMATS."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from importlib import import_module
from pathlib import Path
from typing import NamedTuple

from mrdm.errors import MrdmError, SourceError
from mrdm.logic.program import Program
from mrdm.readers.foreign import opening, refuse_by_name, refuse_by_text
lazy from mrdm.readers.ilp import aleph, gilps

type Claim = Callable[[Sequence[Path]], list[Path]]


class Format(NamedTuple):
    """`module` has `read(files, program)`.

    `claim` picks its files from those still unclaimed, and adds any that belong with them. A file
    that none claims is of this format if it opens with `mark`, which no Prolog text does.
    """

    module: str
    claim: Claim
    mark: bytes | None = None

    def shows_in(self, path: Path) -> bool:
        return bool(self.mark and re.match(self.mark, opening(path)))


def _ending_in(*extensions: str) -> Claim:
    return lambda files: [path for path in files if path.suffix.lower() in extensions]


def _called(pattern: str, files: Iterable[Path]) -> list[Path]:
    return [path for path in files if re.fullmatch(pattern, path.name, re.IGNORECASE)]


def _popper(files: Sequence[Path]) -> list[Path]:
    """Our own modes may be called `bias.pl` too, so its text decides."""
    for bias in files:
        if bias.name == "bias.pl" and re.search(rb"(head|body)_pred *\(", bias.read_bytes()):
            return [bias, bias.with_name("bk.pl"), bias.with_name("exs.pl")]
    return []


def _aleph(files: Sequence[Path]) -> list[Path]:
    own = _ending_in(".b", ".f", ".n")(files)
    return own if _ending_in(".b")(own) else _beside(own, ".b") + own


def _ace(files: Sequence[Path]) -> list[Path]:
    """A `.kb` that comes with files of another format, such as modes, leaves its `.s` out."""
    own = _ending_in(".kb", ".bg", ".s")(files)
    wanted = [".kb", ".bg", ".s"] if len(own) == len(files) else [".kb", ".bg"]
    missing = [suffix for suffix in wanted if not _ending_in(suffix)(own)]
    return own + [path for suffix in missing for path in _beside(own, suffix)]


def _graphs(files: Sequence[Path]) -> list[Path]:
    parts = r"(.+?)_(A|graph_indicator|(graph|node|edge)_(labels|attributes))\.txt"
    dortmund = [
        path
        for path in _called(parts, files)
        if path.with_name(re.sub(parts, r"\1_graph_indicator.txt", path.name)).exists()
    ]
    return dortmund + _ending_in(".lg", ".gspan")(files)


def _boostsrl(files: Sequence[Path]) -> list[Path]:
    """Facts and positives by BoostSRL's names, with the nearest background."""
    facts = _called(r"(.*_)?facts\.txt", files)
    if not facts or not _called(r"(.*_)?pos\.txt", files):
        return []
    own = _called(r"(.*_)?(facts|pos|neg|bk|background)\.txt", files)
    for folder in (facts[0].parent, facts[0].parent / "..", facts[0].parent / "../.."):
        if not any(map(BOOSTSRL.shows_in, own)):
            near = _called(r"(.*_)?(bk|background)\.txt", _visible(folder))
            own += filter(BOOSTSRL.shows_in, near)
    return own


def _souffle(files: Sequence[Path]) -> list[Path]:
    """Prolog's facts may be called `.facts` too."""
    prolog = rb"\s*(%|:-|/\*|[a-z]\w*(\(.*\) *)?(\.\s|\.$| *:-)|[a-z]\w*\((.*,)?\s*\n)"
    own = [path for path in _ending_in(".facts")(files) if not re.match(prolog, opening(path))]
    if not any(map(opening, own)):
        return []
    programs = [path for path in _ending_in(".dl")(files) if b".decl" in opening(path, 2**20)]
    return own + _ending_in(".expected")(files) + programs


def _csv(files: Sequence[Path]) -> list[Path]:
    return _called(r".+\.[ct]sv(\.(gz|bz2|xz|zip))?", files)


def _duckdb(files: Sequence[Path]) -> list[Path]:
    marked = [path for path in _ending_in(".db")(files) if b"DUCK" in opening(path, 12)]
    return _ending_in(".duckdb", ".ddb")(files) + marked


def _beside(files: Sequence[Path], suffix: str) -> list[Path]:
    return list(filter(Path.is_file, dict.fromkeys(path.with_suffix(suffix) for path in files)))


ACE = Format("ilp.ace", _ace)
ALEPH = Format("ilp.aleph", _aleph)
# Aleph's dialect is Datalog with more declarations, which any Datalog file may use.
DATALOG = Format("ilp.aleph", _ending_in(".pl", ".pro", ".prolog", ".dl", ".datalog"))
SOUFFLE = Format("ilp.souffle", _souffle)
BOOSTSRL = Format(
    "ilp.boostsrl",
    _boostsrl,
    rb"(?:\s*(?://|%).*)*+\s*(?:\w+\((?: *[-+#][a-zA-Z_]\w*,?)+\)\.\s*){2}"
    rb"|(?s:.*)(?m:^(?:mode|setParam|import|use\w+Variables) *: *[\w\"])",
)
TRIPLES = Format(
    "triples",
    _ending_in(".nt", ".triples"),
    rb"(?:\s*#.*\n)*+\s*(?:(?:[^\t\n%]+\t[^\t\n]+\t[^\t\n]*[^\s.,](?:\s*\Z|[ \t]*\n)){2}"
    rb"|<\w+:\S+> <\S+> )",
)
ARROW = Format("tables.arrow", _ending_in(".parquet", ".pq", ".feather", ".arrow"), rb"PAR1[^ -~]")
WORKBOOKS = Format("tables.workbooks", _ending_in(".xlsx", ".xlsm", ".xlsb", ".xls", ".ods"))
TABLES = (
    Format("tables.csvfiles", _csv),
    ARROW,
    WORKBOOKS,
    Format("tables.duck", _duckdb, rb"(?s).{4,8}DUCK..\0"),
    Format("tables.sqlite", _ending_in(".sqlite", ".sqlite3", ".db"), b"SQLite format 3\0"),
)
NAMED = {
    "prolog": DATALOG,
    "boostsrl": BOOSTSRL,
    "souffle": SOUFFLE,
    "graphs": Format("graphs.files", _graphs, rb"(?:\s*#.*\n)*+\s*t[ \t]+#?[ \t]*\w.*\n\s*v\s"),
    "molecules": Format("graphs.molecules", _ending_in(".smi", ".smiles", ".sdf", ".sd", ".mol")),
    "baskets": Format(
        "baskets",
        _ending_in(".basket", ".baskets"),
        rb"(?:\s*[#%@].*\n)*+\s*(?:\d[\d ]*(?:\n\s*|\Z))++\Z",
    ),
    "triples": TRIPLES,
}
"""What `--read-as` takes."""
FORMATS = (ACE, Format("ilp.popper", _popper), ALEPH, SOUFFLE, *NAMED.values(), *TABLES)

# The file that makes a task, and whose stem names it.
_TASKS = {ALEPH: ".b", ACE: ".kb"}


def read_paths(paths: Iterable[Path], program: Program, text: str | None = None) -> None:
    """Read files, the data files that stand directly in folders, and the examples in the options.

    A file that is given by name, and that is of no other format, is Datalog. So is `text`.
    """
    options = program.options
    files = [file for path in paths for file in _files_of(path, program)]
    claimed = _claims(files, NAMED.get(options.read_as or ""))
    if claimed[BOOSTSRL.module] or claimed[TRIPLES.module]:  # these read their own examples
        program.options = replace(options, pos=(), neg=())
    for module, own in claimed.items():
        if module == DATALOG.module:
            _read_datalog(own, program, text)
            program.options = options
        elif own:
            import_module(f"mrdm.readers.{module}").read(own, program)


def _claims(files: list[Path], chosen: Format | None) -> dict[str, list[Path]]:
    """The files of each reader, in the order in which those run."""
    claimed: dict[str, list[Path]] = {entry.module: [] for entry in FORMATS}
    for entry in FORMATS if chosen is None else [DATALOG] * (chosen is not SOUFFLE):
        claimed[entry.module] += entry.claim(files)
        taken = set(claimed[entry.module])
        files = [path for path in files if path not in taken]
    shown = {path: next((one for one in FORMATS if one.shows_in(path)), None) for path in files}
    default = BOOSTSRL if BOOSTSRL in shown.values() else DATALOG
    for path in files:
        claimed[(chosen or shown[path] or default).module].append(path)
    return claimed


def _read_datalog(files: list[Path], program: Program, text: str | None) -> None:
    if not (files or program.options.pos or program.options.neg or text is not None):
        return
    try:
        aleph.read(files, program, text)
    except SourceError as error:
        if program.options.read_as != "prolog":
            refuse_by_text(Path(error.place.file), f".\nAs Prolog, {error}")
        raise
    gilps.take_examples(program)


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
    if path.is_dir() and not ARROW.claim([path]):
        return _data_in(path, program)
    if program.options.read_as != "prolog" and not (_csv([path]) and path.is_file()):
        refuse_by_name(path)
    if path.exists():
        return [path]
    for suffix in _TASKS.values():
        if (task := Path(f"{path}{suffix}")).is_file():
            return [task]
    raise MrdmError(f"there is no file or folder {path}")


def _data_in(folder: Path, program: Program) -> list[Path]:
    """The first format that a folder holds is its data. The rest may be scripts or output."""
    visible = _visible(folder)
    if (folder / "facts").is_dir():
        visible += SOUFFLE.claim(_visible(folder / "facts"))
    tables = _tables_among(visible)
    chosen = NAMED.get(program.options.read_as or "")
    for entry in [chosen] if chosen else FORMATS:
        own = _task_in(folder, entry) if entry in _TASKS else entry.claim(visible)
        if own and entry in TABLES:
            return _naming_others(tables, visible, program)
        if own and entry is SOUFFLE:
            return own + [path for path in DATALOG.claim(visible) if path not in own]
        others = (one for one in (*TABLES, *NAMED.values()) if one is not entry)
        if own and entry is DATALOG and any(one.claim(visible) for one in others):
            are_meant = (program.options.key or program.options.schema.tables) and not chosen
            return _naming_others(own + tables if are_meant else own, visible, program)
        if own and entry in NAMED.values() and entry is not DATALOG:
            return _without_tests(own, folder, program)
        if own:
            return own
    return _training_data(folder, program)


def _tables_among(files: list[Path]) -> list[Path]:
    """Beside other tables, a workbook is their source or their description. So may a copy be."""
    claimed = dict.fromkeys(path for entry in TABLES for path in entry.claim(files))
    stems = {path.stem for path in _ending_in(".csv", ".tsv")(files)}
    copies = _called(r".+\.[ct]sv\.\w+", claimed) + ARROW.claim(files)
    unread = {path for path in copies if Path(path.stem).stem in stems or path.stem in stems}
    unread.update(WORKBOOKS.claim(files))
    return [path for path in claimed if path not in unread] or list(claimed)


def _naming_others(chosen: list[Path], visible: list[Path], program: Program) -> list[Path]:
    """Beside data of another format, any other file may be one that the user takes to be read."""
    if others := [path.name for path in visible if path not in chosen]:
        listed = ", ".join(others[:10]) + f" and {len(others) - 10} more" * (len(others) > 10)
        program.log.note(f"Not read in {chosen[0].parent}: {listed}")
    return chosen


def _without_tests(files: list[Path], folder: Path, program: Program) -> list[Path]:
    """The parts of a split may be files of one folder, as `train.smi` or `x_test_pos.txt`."""
    word = r"(.*[^a-z])?({})[^a-z].*"
    training = _called(word.format("train(ing)?"), files)
    others = _called(word.format("test(ing)?|val|valid(ation)?|dev"), files)
    held = [path for path in others if training and path not in training]
    if held:
        names = ", ".join(path.name for path in held)
        program.log.note(f"Of {folder}, only the training data is read, and not {names}")
    return [path for path in files if path not in held]


def _training_data(folder: Path, program: Program) -> list[Path]:
    """A data set that comes split is never read together with its test part."""
    entries = sorted(path for path in folder.iterdir() if path.name[0] not in "._")
    inner = _called(r"train(_\w+)?|train\.\w+|raw", entries)
    is_named = program.options.read_as not in (None, "prolog")
    if len(inner) == 1 and (is_named or inner[0].is_dir() or TRIPLES.shows_in(inner[0])):
        if others := ", ".join(path.name for path in _called(r"(test|valid|dev).*", entries)):
            program.log.note(f"Of {folder}, only {inner[0].name} is read, and not {others}")
        return _files_of(inner[0], program)
    for path in entries:
        if path.is_file() and path.suffix.lower() not in (".json", ".jsonl"):
            refuse_by_name(path)
    names = ", ".join(path.name for path in entries[:5])
    raise MrdmError(
        f"the folder {folder} has no data file, such as a .pl file, directly in it"
        + (f"; name what to read in it ({names}{', ...' * (len(entries) > 5)})" if names else "")
    )


def _task_in(folder: Path, entry: Format) -> list[Path]:
    tasks = _ending_in(_TASKS[entry])(_visible(folder))
    if len(tasks) > 1:
        names = ", ".join(task.name for task in tasks)
        raise MrdmError(f"the folder {folder} holds several tasks; name one of {names}")
    return entry.claim(tasks)


def _visible(folder: Path) -> list[Path]:
    """Excel keeps a file that starts with ~$ beside an open workbook."""
    entries = (path for path in folder.iterdir() if not path.name.startswith((".", "~$")))
    return sorted(path for path in entries if path.is_file() or ARROW.claim([path]))
