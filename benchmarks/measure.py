"""Time whole processes."""

import os
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

MRDM = str(Path(sys.executable).with_name("mrdm"))


class Timing(NamedTuple):
    seconds: float
    megabytes: float
    stdout: str
    stderr: str = ""


class Row(NamedTuple):
    """One line of the report. `peer` names the other program, or our own run that is compared."""

    section: str
    case: str
    ours: Timing
    target: str = ""
    peer: str = ""
    theirs: Timing | None = None
    met: bool | None = None


def run(argv: Sequence[object], limit: float = 900) -> Timing:
    """Wall time, and the peak memory of the largest process. Raises TimeoutError past `limit`."""
    # Installed programs start from cached bytecode.
    env = {name: value for name, value in os.environ.items() if name != "PYTHONDONTWRITEBYTECODE"}
    with tempfile.TemporaryFile("w+") as stdout, tempfile.TemporaryFile("w+") as stderr:
        started = time.perf_counter()
        process = subprocess.Popen(list(map(str, argv)), stdout=stdout, stderr=stderr, env=env)
        timer = threading.Timer(limit, process.kill)
        timer.start()
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - started
        timer.cancel()
        process.returncode = os.waitstatus_to_exitcode(status)
        stdout.seek(0)
        stderr.seek(0)
        if process.returncode and seconds >= limit:
            raise TimeoutError(argv)
        if process.returncode:
            raise RuntimeError(f"{argv} ended with status {process.returncode}:\n{stderr.read()}")
        return Timing(seconds, usage.ru_maxrss / 1024, stdout.read(), stderr.read())


def best_of(repeats: int, argv: Sequence[object], limit: float = 900) -> Timing:
    return min(run(argv, limit) for _ in range(repeats))
