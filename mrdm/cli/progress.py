"""Progress on a terminal."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from threading import Timer

lazy from rich.console import Console
lazy from rich.live import Live
lazy from rich.spinner import Spinner

_QUIET_SECONDS = 0.4


@contextmanager
def show_progress(noun: str) -> Iterator[Callable[[int], None] | None]:
    """Yield a function that takes a count. Nothing is shown, or imported, for a quick job."""
    if not sys.stderr.isatty():
        yield None
        return
    started, count = time.monotonic(), 0

    def update(now: int) -> None:
        nonlocal count
        count = now

    def show() -> None:
        spinner = Spinner("dots")

        def line() -> Spinner:
            seconds = f"{time.monotonic() - started:.0f} s"
            spinner.update(text=f"{count:,} {noun}, {seconds}" if count else f"working, {seconds}")
            return spinner

        console = Console(stderr=True)
        stack.enter_context(Live(console=console, get_renderable=line, transient=True))

    timer = Timer(_QUIET_SECONDS, show)
    with ExitStack() as stack:
        timer.start()
        try:
            yield update
        finally:
            timer.cancel()
            timer.join()
