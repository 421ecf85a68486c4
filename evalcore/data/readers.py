"""Choosing the reader for a file, and reading typed tables."""

from collections.abc import Sequence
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
    frame = pd.DataFrame(frame)
    if not len(frame):
        raise InputError("The data frame has no rows.")
    positions = locate([str(name) for name in frame.columns], names, "data frame")
    return {
        name: read_array(frame.iloc[:, at], "data frame", name) for name, at in positions.items()
    }


def read_array(values: Any, source: str, name: str) -> Column:
    """A list, NumPy array or pandas series as a column. Its rows count from 0, as Python's do."""
    if np.ndim(values) != 1:
        raise InputError(
            f"{source}: {name!r} has the shape {np.shape(values)}. Give one value per case."
        )
    try:
        array = pa.array(values, from_pandas=True)
    except (pa.ArrowException, OverflowError):  # mixed types, as read from a spreadsheet
        array = pa.array([None if pd.isna(value) else str(value) for value in values], pa.string())
    if isinstance(array, pa.ChunkedArray):
        array = array.combine_chunks()
    return _typed(source, name, array, np.arange(len(array)))


def _typed(source: str, name: str, values: pa.Array, rows: Any) -> Column:
    if pa.types.is_dictionary(values.type):
        values = values.dictionary_decode()
    if pa.types.is_nested(values.type):
        raise InputError(f"{source}, column {name!r}: its cells hold lists. Give one value each.")
    return Column(source, name, values, rows)
