"""What goes to standard error."""

import re
import sys

_CONTROLS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def say(message: str) -> None:
    """A message may quote a file, whose control codes a terminal must not obey."""
    # Unlike click.echo, print finds the stream that keeps a progress line at the bottom.
    print(_CONTROLS.sub("\N{REPLACEMENT CHARACTER}", message), file=sys.stderr, flush=True)
