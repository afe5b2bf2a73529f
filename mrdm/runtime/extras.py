"""Optional dependencies."""

from collections.abc import Iterator
from contextlib import contextmanager

from mrdm.errors import MrdmError


@contextmanager
def needs_extra(extra: str) -> Iterator[None]:
    """Turn a failed import in the block into the command that installs `extra`."""
    try:
        yield
    except ModuleNotFoundError as error:
        raise MrdmError(
            f'{error.name} is not installed. In your clone of mrdm, run: pip install ".[{extra}]"'
        ) from error
