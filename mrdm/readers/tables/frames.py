"""Tables given as pandas or Polars data frames, or as Arrow tables."""

import sys
from collections.abc import Mapping
from typing import Any

from mrdm.errors import MrdmError
from mrdm.logic.program import Program
from mrdm.logic.sheets import Sheet
from mrdm.tables.frames import by_title, frame_column
lazy from mrdm.readers.tables.arrow import arrow_sheet


def read_frames(tables: Mapping[str, Any], program: Program) -> None:
    if not isinstance(tables, Mapping):
        raise MrdmError("tables= takes a dict from names to data frames, as in {'loan': frame}")
    for name, frame in tables.items():
        source, pandas = f"the data frame {name}", sys.modules.get("pandas")
        if pandas and isinstance(frame, pandas.DataFrame):
            program.sheets.append(_pandas_sheet(str(name), source, frame))
        elif hasattr(frame, "__arrow_c_stream__") and hasattr(frame, "columns"):
            program.sheets.append(arrow_sheet(str(name), source, frame, program.log))
        else:
            raise MrdmError(
                f"the table {name} is a {type(frame).__name__}, not a pandas DataFrame, a Polars "
                "DataFrame or an Arrow Table"
            )


def _pandas_sheet(name: str, source: str, frame: Any) -> Sheet:
    """A named index counts as a column."""
    levels = [
        (title, frame.index.get_level_values(at))
        for at, title in enumerate(frame.index.names)
        if title is not None and title not in frame
    ]
    columns = [frame_column(str(title), one, source) for title, one in [*levels, *frame.items()]]
    return Sheet(name, source, by_title(columns, source))
