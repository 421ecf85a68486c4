"""Writing a study's files in the formats that users have, and reading them back."""

import datetime
import io

import pandas as pd
import xlsxwriter

from evalcore.workflow.compute import read_data
from evalcore.workflow.plan import Plan
from tests.helpers import write_study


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
