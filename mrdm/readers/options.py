"""What the user says about the data, beside the files themselves."""

from dataclasses import dataclass
from pathlib import Path

from mrdm.errors import MrdmError

DEFAULT_BINS = 4
MAX_BINS = 1000


@dataclass(frozen=True, kw_only=True)
class ReadOptions:
    pos: tuple[Path, ...] = ()
    neg: tuple[Path, ...] = ()
    key: str | None = None
    """The table or the predicate to count."""
    class_column: str | None = None
    """A column of the key's table, a predicate on the key, or the number of a key's argument."""
    links: tuple[str, ...] = ()
    """Each as `table.column=table.column`."""
    bins: int = DEFAULT_BINS

    def __post_init__(self) -> None:
        if not isinstance(self.bins, int) or not 2 <= self.bins <= MAX_BINS:
            raise MrdmError(f"--bins is a whole number from 2 to {MAX_BINS:,}, not {self.bins}")
