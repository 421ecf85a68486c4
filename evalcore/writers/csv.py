"""Rows as CSV that a spreadsheet opens safely."""

import csv
import io
import re
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

_FORMULA = re.compile(r"(?![+-]\d+(\.\d+)?$)[=+\-@\t\r]")
_PLACES = (
    "prevalence",
    "specificity",
    "sensitivity",
    "risk",
    "score",
    "grade",
    "covariate",
    "budget",
    "training_size",
)


def as_csv(header: Sequence[str], rows: Iterable[Iterable[Any]]) -> bytes:
    """UTF-8 with the mark that Excel needs, and an apostrophe before text that it would run."""
    out = io.StringIO()
    writer = csv.writer(out, lineterminator="\n")
    writer.writerow(header)
    writer.writerows(
        [f"'{cell}" if isinstance(cell, str) and _FORMULA.match(cell) else cell for cell in row]
        for row in rows
    )
    return out.getvalue().encode("utf-8-sig")


def flattened(record: Mapping[str, Any]) -> dict[str, Any]:
    """`at` becomes the column `threshold` and, in estimates, a column for each other place."""
    at = record.get("at") or {}
    flat = {
        "threshold" if field == "at" else field: at.get("threshold") if field == "at" else value
        for field, value in record.items()
    }
    for place in _PLACES if "metric" in record else ():
        value = at.get(place)
        flat[f"at_{place}"] = " to ".join(map(repr, value)) if isinstance(value, list) else value
    return flat


def as_table(records: Iterable[Mapping[str, Any]]) -> bytes:
    """Records of several kinds in one CSV file, with a column for each field that any has."""
    rows = list(map(flattened, records))
    header = list(dict.fromkeys(field for row in rows for field in row))
    return as_csv(header, (map(row.get, header) for row in rows))
