"""Output files, written so that a failure never harms what was there before."""

import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
lazy import shutil

from mrdm.errors import MrdmError
from mrdm.runtime.urls import is_url

type PathLike = str | os.PathLike[str]

_STDOUT = 1
_NOT_JSON = (".arff", ".csv", ".dot", ".graphml", ".html", ".pl", ".svg", ".tsv", ".xlsx")


def check_output(path: PathLike) -> None:
    """Refuse, before the work starts, an output that cannot be written."""
    given, target = Path(path), Path(os.path.realpath(path))
    with _naming(path):
        with suppress(FileNotFoundError, NotADirectoryError):
            target.lstat()  # raises for a name that is too long, which `is_dir` may not
        if target.is_dir():
            raise MrdmError(f"cannot write {path}: it is a folder")
        if not target.parent.is_dir():
            raise MrdmError(f"cannot write {path}: there is no folder {given.parent}")
        if target.is_symlink():
            raise MrdmError(f"cannot write {path}: it is a link to itself")
        if given.exists() and not os.access(given, os.W_OK):
            raise MrdmError(f"cannot write {path}: permission denied")
        if not _is_stream(given):
            _try_writing_in(target.parent)


def check_not_input(path: PathLike, inputs: Iterable[PathLike]) -> None:
    target, files = Path(path), (Path(one) for one in inputs if not is_url(one))
    if target.is_file() and any(file.exists() and target.samefile(file) for file in files):
        raise MrdmError(f"cannot write {path}: it is one of the inputs; choose another name")


def check_json_name(path: PathLike) -> None:
    """Refuse a name that promises another format."""
    if (suffix := Path(path).suffix.lower()) in _NOT_JSON:
        raise MrdmError(
            f"cannot write {path}: this file is JSON Lines, not {suffix}; name it .jsonl. From a "
            "result, `mrdm show --format` makes CSV and Prolog, and `mrdm lattice` pictures"
        )


def check_folder(path: PathLike) -> None:
    """Refuse, before the work starts, a folder that cannot be made or written in."""
    folder = Path(path).absolute()
    with _naming(path):
        nearest = next(one for one in (folder, *folder.parents) if one.exists())
        if not nearest.is_dir():
            raise MrdmError(f"cannot write {path}: {nearest.name} is a file, not a folder")
        _try_writing_in(nearest)


def is_stdout(path: PathLike) -> bool:
    """Whether this is the pipe or the file that standard output goes to."""
    try:
        same = os.path.samestat(Path(path).stat(), os.fstat(_STDOUT))
    except OSError:
        return False
    return same and not Path(path).is_char_device()


@contextmanager
def replacing(path: PathLike) -> Iterator[Path]:
    """Yield a path to write to. It takes the place of `path` once the block has succeeded."""
    with _naming(path):
        if _is_stream(Path(path)):
            yield Path(path)
            return
        target = Path(os.path.realpath(path))
        draft = _draft_in(target.parent, target.suffix)
        try:
            yield draft
            if is_stdout(path):  # the shell has opened it, perhaps to append
                with draft.open("rb") as whole, open(_STDOUT, "wb", closefd=False) as stdout:
                    shutil.copyfileobj(whole, stdout)
                return
            if target.exists():
                draft.chmod(target.stat().st_mode)
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)


def _is_stream(path: Path) -> bool:
    """A pipe or a device."""
    return path.exists() and not path.is_file()


def _draft_in(folder: Path, suffix: str = "") -> Path:
    return folder / f".{os.urandom(16).hex()}{suffix}"


def _try_writing_in(folder: Path) -> None:
    draft = _draft_in(folder)
    draft.touch(exist_ok=False)
    draft.unlink()


@contextmanager
def _naming(path: PathLike) -> Iterator[None]:
    try:
        yield
    except BrokenPipeError:
        raise
    except OSError as error:
        raise MrdmError(f"cannot write {path}: {error.strerror}") from error
