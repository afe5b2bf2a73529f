"""What the user says about the data, beside the files themselves."""

from dataclasses import dataclass, field
from pathlib import Path

from mrdm.errors import MrdmError
from mrdm.logic.schema import Schema

DEFAULT_BINS = 4
MAX_BINS = 1000
FORMAT_NAMES = ("prolog", "boostsrl", "souffle", "graphs", "molecules", "baskets", "triples")


@dataclass(frozen=True, kw_only=True)
class ReadOptions:
    read_as: str | None = None
    """One of FORMAT_NAMES, for the files whose names do not say that they are Prolog."""
    pos: tuple[Path, ...] = ()
    neg: tuple[Path, ...] = ()
    key: str | None = None
    """The table or the predicate to count."""
    class_column: str | None = None
    """A column of the key's table, a predicate on the key, or the number of a key's argument."""
    links: tuple[str, ...] = ()
    """Each as `table.column=table.column`."""
    ignore: tuple[str, ...] = ()
    """Each as `table.column`."""
    as_of: tuple[str, ...] = ()
    """Likewise: the column that dates the keys, and any that date the rows of other tables."""
    schema: Schema = field(default_factory=Schema)
    """What is already known of the tables. The rest is inferred."""
    header: bool = True
    encoding: str | None = None
    bins: int | None = None

    def __post_init__(self) -> None:
        if self.read_as not in (None, *FORMAT_NAMES):
            raise MrdmError(f"--read-as is one of {', '.join(FORMAT_NAMES)}, not {self.read_as}")
        if self.bins is not None and self.bins not in range(2, MAX_BINS + 1):
            raise MrdmError(f"--bins is a whole number from 2 to {MAX_BINS:,}, not {self.bins}")
