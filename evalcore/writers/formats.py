"""The formats that every run writes from the document and the data tables alone.

An entry gives a format its step, publishes and seals its file, and has `verify` write it again.
HTML, PDF and Word need the author's files too, and have steps and checks of their own.
"""

from typing import NamedTuple

from evalcore.inference.deferred import Deferred


class Format(NamedTuple):
    file: str
    #: The name of its step, and what the terminal says while that runs.
    step: str
    label: str
    #: From a `Document` and the `DataTables` to bytes, which must be the same each time.
    write: Deferred


FORMATS = (
    Format(
        "tables.xlsx",
        "workbook",
        "Writing the workbook",
        Deferred("evalcore.writers.xlsx", "write_xlsx"),
    ),
)
