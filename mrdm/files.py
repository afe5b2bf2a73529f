"""Output files, written so that a failure never harms what was there before."""

import os
import uuid
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TypeAlias

from mrdm.errors import MrdmError

PathLike: TypeAlias = str | os.PathLike[str]


def check_output(path: PathLike, inputs: Iterable[PathLike] = ()) -> None:
    """Refuse, before the work starts, an output that cannot be written or is one of the inputs."""
    target = Path(path).resolve()
    if target.is_dir():
        raise MrdmError(f"cannot write {path}: it is a folder")
    if not target.parent.is_dir():
        raise MrdmError(f"cannot write {path}: there is no folder {Path(path).parent}")
    if not os.access(target if target.exists() else target.parent, os.W_OK):
        raise MrdmError(f"cannot write {path}: permission denied")
    if target.exists() and any(Path(file).exists() and target.samefile(file) for file in inputs):
        raise MrdmError(f"cannot write {path}: it is one of the inputs; choose another name")


@contextmanager
def replacing(path: PathLike) -> Iterator[Path]:
    """Yield a path to write to. It takes the place of `path` once the block has succeeded."""
    given = Path(path)
    if given.exists() and not given.is_file():  # a pipe or a device, such as /dev/stdout
        yield given
        return
    target = given.resolve()
    draft = target.with_name(f".{uuid.uuid4().hex}{target.suffix}")
    try:
        yield draft
        if target.exists():
            draft.chmod(target.stat().st_mode)
        draft.replace(target)
    except OSError as error:
        raise MrdmError(f"cannot write {path}: {error.strerror}") from error
    finally:
        draft.unlink(missing_ok=True)
