"""Writing a study's files in the formats that users have, and reading them back."""

import datetime
import gzip
import io
import zipfile

import pandas as pd
import xlsxwriter

from evalcore.pipeline.plan import Plan
from evalcore.pipeline.reading import read_data
from tests.support.studies import write_study


def rows_of(frame):
    return [list(frame), *frame.astype(object).where(frame.notna(), None).to_numpy().tolist()]


def workbook(sheets, edit=None):
    """`sheets` holds each sheet's rows. `edit` is given the last sheet."""
    out = io.BytesIO()
    with xlsxwriter.Workbook(out, {"in_memory": True, "default_date_format": "dd/mm/yy"}) as book:
        book.set_properties({"created": datetime.datetime(2020, 1, 1)})
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            for number, cells in enumerate(rows):
                sheet.write_row(number, 0, cells)
        if edit:
            edit(sheet)
    return out.getvalue()


def with_xml(content, old, new):
    out = io.BytesIO()
    source, target = zipfile.ZipFile(io.BytesIO(content)), zipfile.ZipFile(out, "w", 8)
    with source, target:
        for name in source.namelist():
            target.writestr(name, source.read(name).replace(old, new))
    return out.getvalue()


#: A table's bytes in each format.
FORMATS = {
    "csv": lambda frame: frame.to_csv(index=False).encode(),
    "semicolons": lambda frame: frame.to_csv(index=False, sep=";", decimal=",").encode("utf-16"),
    "gzip": lambda frame: gzip.compress(frame.to_csv(index=False).encode(), mtime=0),
    "json": lambda frame: frame.to_json(orient="records", lines=True).encode(),
    "parquet": lambda frame: frame.to_parquet(index=False),
    "xlsx": lambda frame: workbook({"a": rows_of(frame)}),
}


def save(folder, files):
    """Each file is a table, text or bytes."""
    for name, content in files.items():
        content = content.to_csv(index=False) if isinstance(content, pd.DataFrame) else content
        (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)


def load(folder, files, keys):
    """The canonical tables and the study. The first file is the data, unless the keys say."""
    save(folder, files)
    resolved = Plan.of(write_study(folder, None, {"data": next(iter(files)), **keys}))
    return read_data(resolved)[0], resolved.study
