"""Choosing the reader for a file, and reading typed tables."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from evalcore.data.column import Column, Table, check_size, locate
from evalcore.data.delimited import read_delimited
from evalcore.errors import InputError
from evalcore.study.files import decode
from evalcore.study.schema import Study

_UNREAD_FORMATS = {
    b"PK\x03\x04": "a workbook or a zip archive",
    b"\xd0\xcf\x11\xe0": "a workbook",
    b"\x1f\x8b": "compressed",
}


def read_file(content: bytes, source: str, study: Study) -> Table:
    """The columns that the plan names. The content decides the format, not the file's name."""
    names = study.needed_columns()
    if content.startswith(b"PAR1"):
        return _read_parquet(content, source, names)
    for signature, kind in _UNREAD_FORMATS.items():
        if content.startswith(signature):
            raise InputError(f"{source} is {kind}. Save the table as CSV, TSV or Parquet.")
    return read_delimited(decode(content, source, study.read.encoding), source, names)


def _read_parquet(content: bytes, source: str, names: Sequence[str]) -> Table:
    pd.io.parquet.get_engine("pyarrow")  # registers pandas' own types, such as periods
    try:
        file = pq.ParquetFile(pa.BufferReader(content))
        check_size(file.metadata.num_rows, source)
        header = file.schema_arrow.names
        found = {name: header[at] for name, at in locate(header, names, source).items()}
        table = file.read(list(dict.fromkeys(found.values())))
    except (pa.ArrowException, OSError, UnicodeError) as error:
        raise InputError(
            f"{source} is a damaged Parquet file ({error}). Export it again."
        ) from None
    if not len(table):
        raise InputError(f"{source} has columns but no rows. Export the data again.")
    rows = np.arange(1, len(table) + 1)
    return {name: _typed(source, name, table[found[name]].combine_chunks(), rows) for name in names}


def read_frame(frame: Any, names: Sequence[str]) -> Table:
    """The named columns of a pandas data frame, or of anything that pandas makes one from."""
    try:
        frame = pd.DataFrame(frame)
    except (ValueError, TypeError) as error:
        raise InputError(f"Give the data as a data frame; pandas says: {error}") from None
    positions = locate([str(name) for name in frame.columns], names, "data frame")
    return read_arrays({name: frame.iloc[:, at] for name, at in positions.items()}, "data frame")


def read_arrays(arrays: Mapping[str, Any], source: str = "arguments") -> Table:
    """Lists, NumPy arrays or pandas series as columns. Rows count from 0, as Python's do."""
    table = {name: _read_array(values, source, name) for name, values in arrays.items()}
    lengths = {name: len(column.rows) for name, column in table.items()}
    if len(set(lengths.values())) > 1 or 0 in lengths.values():
        raise InputError(f"{source}: the lengths are {lengths}. Give one value per case in each.")
    indexes = [values.index for values in arrays.values() if isinstance(values, pd.Series)]
    if not all(index.equals(indexes[0]) for index in indexes):
        raise InputError("The series have different indexes. Align them, or pass their values.")
    return table


def _read_array(values: Any, source: str, name: str) -> Column:
    shape = values.shape if hasattr(values, "shape") else np.array(values, object).shape
    if len(shape) != 1:
        raise InputError(f"{source}: {name!r} has the shape {shape}. Give one value per case.")
    try:
        array = pa.array(values, from_pandas=True)
    except (pa.ArrowException, OverflowError):  # mixed types, as read from a spreadsheet
        array = _printed(values)
    if isinstance(array, pa.ChunkedArray):
        array = array.combine_chunks()
    return _typed(source, name, array, np.arange(len(array)))


def _printed(values: Iterable[Any]) -> pa.Array:
    return pa.array([None if pd.isna(v) is True else str(v) for v in values], pa.string())


def _typed(source: str, name: str, values: pa.Array, rows: Any) -> Column:
    if pa.types.is_dictionary(values.type):
        values = values.dictionary_decode()
    # Periods, intervals, UUIDs and float16 mean what they print as, not what they are stored as.
    if values.type == pa.uuid():
        values = _printed(values.to_pylist())
    elif isinstance(values.type, pa.BaseExtensionType):
        values = _printed(values.to_pandas())
    elif values.type == pa.float16():
        values = _printed(values.to_numpy(zero_copy_only=False))
    if pa.types.is_nested(values.type):
        raise InputError(f"{source}, column {name!r}: its cells hold lists. Give one value each.")
    return Column(source, name, values, rows)
