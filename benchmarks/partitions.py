"""Merging against mining, and sites on one and two Dask workers."""

import re
import socket
import subprocess
import sys
from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path

from benchmarks.cases import Case, reference
from benchmarks.measure import Row, Timing
from benchmarks.queries import mine

SECTION = "Partitions"
COPIES = 100
SITES = 16


def rows(shared: Path, scratch: Path) -> Iterator[Row]:
    for name in "atoms-5", "atoms-6":
        case = reference(shared, name)
        yield Row(SECTION, f"{name}, 16 partitions", mine(case, scratch, "--partitions", 16))
        runs = [_phases(case, scratch) for _ in range(3)]
        mining, merging = (Timing(min(phase), 0, "") for phase in zip(*runs, strict=True))
        title, met = f"{name}, all the merging, one thread", merging.seconds <= mining.seconds
        yield Row(SECTION, title, merging, "no longer", "all the mining", mining, met)
    case = reference(shared, "atoms-5-frequent")
    sites = _write_sites(case, scratch)
    one, two = (_on_dask(case, sites, workers, scratch) for workers in (1, 2))
    title = f"{COPIES} copies of mutagenesis as {SITES} sites, two Dask workers"
    yield Row(
        SECTION, title, two, "1.7× as fast", "one worker", one, 1.7 * two.seconds <= one.seconds
    )
    few = _on_dask(case, sites[:4], 1, scratch)
    met = one.megabytes <= 1.15 * few.megabytes
    yield Row(SECTION, "the same, one worker", one, "the same memory", "4 of the sites", few, met)


def _phases(case: Case, scratch: Path) -> list[float]:
    timing = mine(case, scratch, "--partitions", 16, "--jobs", 1, "--stats", repeats=1)
    (seconds,) = re.findall(r"([\d.]+) mining, ([\d.]+) merging", timing.stderr)
    return list(map(float, seconds))


def _write_sites(case: Case, scratch: Path) -> list[tuple[Path, int]]:
    """Each site's file, and how many copies it holds."""
    *facts, modes = (path.read_text() for path in case.files)
    sites = []
    for site in range(SITES):
        copies, path = range(site, COPIES, SITES), scratch / f"site-{site}.pl"
        with path.open("w") as file:
            file.write(modes)
            for copy in copies:
                file.writelines(re.sub(r"\b([def]\d)", rf"c{copy}\1", text) for text in facts)
        sites.append((path, len(copies)))
    return sites


def _on_dask(case: Case, sites: list[tuple[Path, int]], workers: int, scratch: Path) -> Timing:
    """The memory is that of the largest process, workers and scheduler included."""
    counts = case.figures["counts"] * sum(copies for _, copies in sites)
    case = Case([path for path, _ in sites], case.options, case.figures | {"counts": counts})
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    address = f"tcp://127.0.0.1:{port}"
    local = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
    worker = ["worker", address, "--nthreads", "1", "--no-nanny", "--local-directory", str(scratch)]
    with ExitStack() as stack:
        processes = []
        for arguments in (["scheduler", "--port", str(port)], *[worker] * workers):
            command = [sys.executable, "-m", "dask", *arguments, *local]
            processes.append(
                stack.enter_context(subprocess.Popen(command, stderr=subprocess.DEVNULL))
            )
            stack.callback(processes[-1].kill)
        timing = mine(case, scratch, "--sites", "--cluster", address)
        peaks = [_peak_megabytes(process.pid) for process in processes]
    return timing._replace(megabytes=max(timing.megabytes, *peaks))


def _peak_megabytes(pid: int) -> float:
    (kilobytes,) = re.findall(r"VmHWM:\s*(\d+)", Path(f"/proc/{pid}/status").read_text())
    return int(kilobytes) / 1024
