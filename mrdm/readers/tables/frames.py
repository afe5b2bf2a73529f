"""Tables given as pandas data frames."""

from collections.abc import Mapping

import pandas as pd

from mrdm.errors import MrdmError
from mrdm.logic.program import Program
from mrdm.logic.sheets import Sheet
from mrdm.tables.frames import by_title, frame_column


def read_frames(tables: Mapping[str, pd.DataFrame], program: Program) -> None:
    """A named index counts as a column."""
    if not isinstance(tables, Mapping):
        raise MrdmError("tables= takes a dict from names to data frames, as in {'loan': frame}")
    for name, frame in tables.items():
        if not isinstance(frame, pd.DataFrame):
            raise MrdmError(f"the table {name} is a {type(frame).__name__}, not a pandas DataFrame")
        source = f"the data frame {name}"
        index = (
            frame.index.to_frame(index=False)
            if any(n is not None for n in frame.index.names)
            else None
        )
        levels = [
            (title, index.iloc[:, at])
            for at, title in enumerate(frame.index.names)
            if index is not None and title is not None and title not in frame
        ]
        columns = [
            frame_column(str(title), one, source) for title, one in [*levels, *frame.items()]
        ]
        program.sheets.append(Sheet(str(name), source, by_title(columns, source)))
