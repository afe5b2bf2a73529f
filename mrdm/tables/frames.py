"""The columns of a pandas data frame, for mrdm and for synthesis."""

from typing import Any

import numpy as np

from mrdm.errors import MrdmError
from mrdm.logic.sheets import Column


def frame_column(title: str, series: Any, source: str) -> Column:
    """`series` may be an index. A missing value is None."""
    try:
        codes, values = series.factorize()
    except TypeError as error:
        raise MrdmError(
            f"{source}, column {title}: a cell holds several values ({error}); "
            "give each a row of its own"
        ) from None
    # As Python floats, narrower ones would show digits that they never had.
    kind = str(getattr(series.dtype, "categories", series).dtype).lower()
    is_narrow = kind in ("float16", "float32")
    distinct = list(np.asarray(values, kind)) if is_narrow else values.tolist()
    if (codes < 0).any():
        codes = np.where(codes < 0, len(distinct), codes)
        distinct.append(None)
    return Column(title, codes.astype(np.int32), distinct)


def by_title(columns: list[Column], source: str) -> dict[str, Column]:
    found: dict[str, Column] = {}
    for column in columns:
        if found.setdefault(column.name, column) is not column:
            raise MrdmError(f"{source} has two columns called {column.name!r}; rename one")
    return found
