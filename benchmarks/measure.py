"""Time whole processes."""

import os
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

MRDM = str(Path(sys.executable).with_name("mrdm"))

# A program's peak memory counts from that of its parent, so a small process starts it.
_LAUNCHER = """
import os, signal, sys, time
figures, limit, *argv = sys.argv[1:]
started = time.perf_counter()
child = os.posix_spawnp(argv[0], argv, os.environ)
signal.signal(signal.SIGALRM, lambda *_: os.kill(child, signal.SIGKILL))
signal.setitimer(signal.ITIMER_REAL, float(limit))
_, status, usage = os.wait4(child, 0)
signal.setitimer(signal.ITIMER_REAL, 0)
seconds = time.perf_counter() - started
with open(figures, "w") as file:
    print(seconds, usage.ru_maxrss, os.waitstatus_to_exitcode(status), file=file)
"""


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
    with tempfile.NamedTemporaryFile("r") as figures:
        command = [sys.executable, "-S", "-c", _LAUNCHER, figures.name, limit, *argv]
        done = subprocess.run(list(map(str, command)), capture_output=True, text=True, env=env)
        seconds, kilobytes, status = map(float, figures.read().split())
    if status and seconds >= limit:
        raise TimeoutError(argv)
    if status:
        raise RuntimeError(f"{argv} ended with status {status:.0f}:\n{done.stderr}")
    return Timing(seconds, kilobytes / 1024, done.stdout, done.stderr)


def best_of(repeats: int, argv: Sequence[object], limit: float = 900) -> Timing:
    return min(run(argv, limit) for _ in range(repeats))
