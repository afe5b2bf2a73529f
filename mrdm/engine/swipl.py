"""The one module that talks to pyswip.

A process has one Prolog, so each user of it gets a module of its own. Data moves through files,
which is many times quicker than through pyswip's terms.
"""

import atexit
import os
import sys
import time
import weakref
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from itertools import count
from pathlib import Path
from threading import RLock
from typing import Any
lazy from importlib.resources import files
lazy from tempfile import TemporaryDirectory

lazy import psutil

from mrdm.errors import MrdmError
from mrdm.logic.constants import atom
from mrdm.runtime.memory import RULES, is_limit_given, watched

OUT_OF_TIME = "out_of_time"
OUT_OF_MEMORY = "resource_error(memory)"

_POLL_SECONDS = 0.05
_STOP_SECONDS = 0.4
_INSTALL = (
    "rules and queries need SWI-Prolog, which was not found. Install it with "
    "`sudo apt install swi-prolog-nox` or `brew install swi-prolog`, "
    "or from https://www.swi-prolog.org/download/stable"
)

_lock = RLock()
_numbers = count()
_abandoned: list[str] = []

if hasattr(os, "register_at_fork"):
    os.register_at_fork(
        before=_lock.acquire, after_in_parent=_lock.release, after_in_child=_lock.release
    )


class PrologError(MrdmError):
    """A job did not succeed. The message is Prolog's error term."""


class Workspace:
    """A Prolog module, emptied once this object is gone. `library` is the file that serves it."""

    def __init__(self, library: str) -> None:
        self._library = library
        self._module = f"mrdm_data_{next(_numbers)}"
        with _lock:
            _consult("jobs")
            _consult(library)
            while _abandoned:
                _holds(f"mrdm_jobs:clear({_abandoned.pop()})")
        weakref.finalize(self, _abandoned.append, self._module)

    def load(self, clauses: Iterable[str]) -> None:
        """Add clauses that mrdm itself has written. Never pass a user's text."""
        _run(f"mrdm_jobs:load({self._module})", [clauses], None)

    def run(
        self, entry: str, requests: Sequence[Iterable[str]], seconds: float | None = None
    ) -> list[str]:
        """Give each request to the library's `entry/3`, all at once, and return the replies."""
        return _run(f"mrdm_{self._library}:{entry}({self._module})", requests, seconds)


@watched(RULES)
def _run(goal: str, requests: Sequence[Iterable[str]], seconds: float | None) -> list[str]:
    with (
        _lock,
        TemporaryDirectory(prefix="mrdm-", ignore_cleanup_errors=True) as folder,
        _ascii_name(folder) as name,
    ):
        stems = [Path(folder, f"mrdm_job_{next(_numbers)}") for _ in requests]
        running: list[str] = []
        try:
            for stem, request in zip(stems, requests, strict=True):
                with stem.with_suffix(".in").open("w", encoding="utf-8", newline="") as file:
                    file.writelines(request)
                running.append(stem.name)
                _holds(f"mrdm_jobs:start({stem.name}, {goal}, {atom(f'{name}/{stem.name}')})")
            _wait(running, seconds)
        finally:
            for job in running:
                _holds(f"mrdm_jobs:stop({job})")
            for job in running:
                _holds(f"mrdm_jobs:ended({job}, {_STOP_SECONDS / len(running):f})")
        return list(map(_reply, stems))


@contextmanager
def _ascii_name(folder: str) -> Iterator[str]:
    """Prolog spells a path in the locale's encoding, which may lack its letters."""
    if folder.isascii() or not Path("/proc/self/fd").is_dir():
        yield folder
        return
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        yield f"/proc/self/fd/{descriptor}"
    finally:
        os.close(descriptor)


def _wait(running: list[str], seconds: float | None) -> None:
    """Remove jobs as they end. Between polls Python sees Ctrl-C, and the limits are checked."""
    start = time.process_time()
    ceiling = None
    while running:
        if _holds(f"mrdm_jobs:ended({running[-1]}, {_POLL_SECONDS})"):
            running.pop()
            continue
        spent = time.process_time() - start
        if seconds is not None and spent > seconds:
            raise PrologError(OUT_OF_TIME)
        if spent > 4 * _POLL_SECONDS and not is_limit_given():
            # Prolog bounds its stacks and tables, but not the atoms that a rule makes.
            used = psutil.Process().memory_info().rss
            ceiling = ceiling or used + psutil.virtual_memory().available // 3
            if used > ceiling:
                raise PrologError(OUT_OF_MEMORY)


def _reply(stem: Path) -> str:
    if stem.with_suffix(".done").exists():
        return stem.with_suffix(".out").read_bytes().decode()
    report = stem.with_suffix(".error")
    problem = report.read_text("utf-8") if report.exists() else ""
    if not problem or problem.startswith("io_error"):
        raise MrdmError(f"Prolog could not write in {stem.parent.parent}; is that disk full?")
    raise PrologError(problem)


@cache
def _consult(library: str) -> None:
    with _ascii_name(str(files("mrdm.prolog"))) as folder:
        _holds(f"load_files({atom(f'{folder}/{library}.pl')}, [encoding(utf8)])")


def _holds(goal: str) -> bool:
    return bool(list(_prolog().query(goal, maxresult=1)))


@cache
def _prolog() -> Any:
    exit_function = sys.exit
    try:
        from pyswip import Prolog, core
    except Exception as error:  # pyswip's own error class cannot be imported when this fails
        raise MrdmError(_INSTALL) from error
    finally:
        sys.exit = exit_function
    # pyswip's hooks free every clause one by one at exit, and break `sys.exit("message")`.
    atexit.unregister(core.cleanupProlog)
    return Prolog
