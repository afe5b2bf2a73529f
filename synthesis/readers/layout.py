"""How a table of sales is laid out."""

import os
from dataclasses import dataclass

lazy import pandas as pd

type Tabular = str | os.PathLike[str] | pd.DataFrame


@dataclass(frozen=True, kw_only=True)
class Layout:
    """The names of a table's columns, whatever their case. A table has one row for each sold item.

    The utility is in the column `utility` if there is one, and otherwise it is `quantity` times
    the unit profit, which is in `profit` or `unit profit`. Naming a column settles that choice.
    """

    transaction: str = "transaction"
    item: str = "item"
    utility: str | None = None
    quantity: str | None = None
    profit: str | None = None
    profits: Tabular | None = None  # a second table, with each item and its unit profit
    decimal: str | None = None  # "." or ",", where the numbers leave that open
    skip_blank_items: bool = False  # or else a row without an item is an error
    encoding: str | None = None  # that of CSV files, if it is not UTF-8
