"""Tables given as pandas data frames."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from mrdm.errors import MrdmError
from mrdm.logic.program import Program
from mrdm.logic.sheets import Sheet
from mrdm.tables.cells import read_cells
from synthesis.readers.table import Column


def read_frames(tables: Mapping[str, pd.DataFrame], program: Program) -> None:
    """A named index counts as a column."""
    if not isinstance(tables, Mapping):
        raise MrdmError("tables= takes a dict from names to data frames, as in {'loan': frame}")
    for name, frame in tables.items():
        if not isinstance(frame, pd.DataFrame):
            raise MrdmError(f"the table {name} is a {type(frame).__name__}, not a pandas DataFrame")
        source = f"the data frame {name}"
        levels = [level for level in frame.index.names if level is not None and level not in frame]
        whole = frame.reset_index(levels) if levels else frame
        columns = [_column(str(title), series, source) for title, series in whole.items()]
        program.sheets.append(Sheet(str(name), source, read_cells(source, columns, program)))


def _column(title: str, series: pd.Series, source: str) -> Column:
    try:
        codes, values = series.factorize()
    except TypeError as error:
        raise MrdmError(
            f"{source}, column {title}: a cell holds several values ({error}); "
            "give them a table of their own, with one in each row"
        ) from None
    # As Python floats, float32 values would show digits that they never had.
    is_narrow = str(series.dtype).lower() == "float32"
    distinct = list(np.asarray(values, np.float32)) if is_narrow else values.tolist()
    return Column(title, codes.astype(np.int32), distinct)
