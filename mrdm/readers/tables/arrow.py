"""Parquet and Feather files, each a table named after the file, and Arrow tables in memory."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from mrdm.errors import MrdmError
from mrdm.logic.program import Log, Program
from mrdm.logic.sheets import Column, Sheet
from mrdm.runtime.extras import needs_extra
from mrdm.tables.frames import by_title

with needs_extra("arrow"):
    import pyarrow as pa
    import pyarrow.compute as pc


def read(files: Sequence[Path], program: Program) -> None:
    for path in filter(program.log.add_file, files):
        try:
            table = _read_file(path)
        except (pa.ArrowException, OSError) as error:
            raise MrdmError(f"cannot read {path}: {str(error)[:200]}") from None
        program.sheets.append(arrow_sheet(path.stem, str(path), table, program.log))


def _read_file(path: Path) -> Any:
    """A folder that is called like a Parquet file holds the parts of one table."""
    from pyarrow import feather, parquet

    if path.suffix.lower() in (".feather", ".arrow"):
        table = feather.read_table(path)
    else:
        table = parquet.read_table(path) if path.is_dir() else parquet.ParquetFile(path).read()
    unnamed_index = [name for name in table.column_names if name.startswith("__index_level_")]
    return table.drop_columns(unnamed_index)


def arrow_sheet(name: str, source: str, data: Any, log: Log) -> Sheet:
    """`data` is anything that gives an Arrow stream, as a Polars frame does."""
    table, columns = pa.table(data), []
    for title, cells in zip(table.column_names, table.columns, strict=True):
        try:
            columns.append(_column(title, cells))
        except (pa.ArrowException, ValueError, OverflowError) as error:
            reason = "each cell holds several values" if pa.types.is_nested(cells.type) else error
            log.warn_once(f"{source}: skipped the column {title}: {reason}")
    return Sheet(name, source, by_title(columns, source))


def _column(title: str, cells: Any) -> Column:
    kind = cells.type
    if pa.types.is_dictionary(kind):  # whose values may be unused, or differ between chunks
        values = pa.large_string() if pa.types.is_string_view(kind.value_type) else kind.value_type
        cells = cells.cast(pa.dictionary(kind.index_type, values)).cast(values)
    elif pa.types.is_timestamp(kind):  # in UTC, and as exact as Python's
        cells = cells.cast(pa.timestamp("us"), safe=False)
    elif pa.types.is_string(kind) or pa.types.is_string_view(kind):
        cells = cells.cast(pa.large_string())
    elif pa.types.is_null(kind) or pa.types.is_float16(kind):
        cells = cells.cast(pa.float32())
    cells = cells.combine_chunks()
    extension = kind if isinstance(kind, pa.BaseExtensionType) else None
    coded = pc.dictionary_encode(cells.storage if extension else cells, null_encoding="encode")
    values = (extension.wrap_array(coded.dictionary) if extension else coded.dictionary).to_pylist()
    if pa.types.is_float32(kind):  # as Python floats they would show digits that they never had
        values = [None if one is None else np.float32(one) for one in values]
    return Column(title, np.array(coded.indices, np.int32), values)
