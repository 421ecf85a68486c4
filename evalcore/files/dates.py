"""Dates as people write them. A file's column has one order of day and month, never a guessed one.

Times of day and their zones are dropped: a date is the day that the file shows.
"""

import re
from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from evalcore.errors import InputError, each
from evalcore.files.column import Column
from evalcore.files.values import MISSING_NUMBER, text

Dates = NDArray[np.datetime64]

_TIME = r"(?i)(t|,?\s+(at\s+)?|:)\d\d?:\d\d(:\d\d([.,]\d+)?)?\s*([ap]\.?m\.?)?\s*(z|utc|gmt)?\s*([+-]\d\d:?(\d\d)?)?$"  # noqa: E501
#: Applied in this order, they leave a date's parts with single spaces between them.
_TIDYING = (
    (r"^(mon|tue|wed|thu|fri|sat|sun)[a-z]*", ""),
    (r"(\d)(st|nd|rd|th)\b( of\b)?", r"\1"),
    (r"(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*", r" \1 "),
    (r"^(\d{4})(\d\d)(\d\d)(\.0)?$", r"\1 \2 \3"),
    (r"[\s\pZ\p{Pd}/.,年月日]+", " "),
    (r"^ | $", ""),
)
#: Forms that can be read in only one way, and so may stand beside any other.
_CLEAR = ("%Y %m %d", "%d %b %Y", "%b %d %Y", "%Y %b %d", "%d %b %y", "%Y %m", "%b %Y")
_ORDERS = (("%d %m %Y", "%d %m %y"), ("%m %d %Y", "%m %d %y"), ("%y %m %d",))
#: Counts of days or seconds: the unit, and from when.
_COUNTS = {"excel": (86400, "1899-12-30"), "unix": (1, "1970-01-01")}


def dates(columns: Sequence[Column], stated: str | None) -> Dates:
    """One column of the stacked files as days, NaT where missing."""
    return np.concatenate(each(lambda column: _read(column, stated), columns)).astype("M8[s]")


def _read(column: Column, stated: str | None) -> Dates:
    cells = text(column)
    timed = stated and any(code in stated for code in ("%H", "%I", "%X", "%c"))
    encoded = (cells if timed else pc.replace_substring_regex(cells, _TIME, "")).dictionary_encode()
    spellings, codes = encoded.dictionary, encoded.indices.to_numpy()
    tidy = pc.replace_substring_regex(pc.utf8_lower(spellings), _TIME, "")
    missing = pc.is_in(tidy, pa.array([*MISSING_NUMBER, "nat"], tidy.type)).to_numpy(False)
    for pattern, replacement in _TIDYING:
        tidy = pc.replace_substring_regex(tidy, pattern, replacement)

    if stated:
        # A workbook's true dates arrive year first, beside any that were typed as text.
        found = _either(_as_stated(spellings, stated), _parse(tidy, _CLEAR[:1]))
        cause = f"not a date of the form {stated!r}"
        column.refuse((np.isnat(found) & ~missing)[codes], cause, "Correct it or read.date_format.")
        return found[codes]
    clear = _parse(tidy, _CLEAR)
    readings = [_either(clear, _parse(tidy, forms)) for forms in _ORDERS]
    sizes = np.bincount(codes)
    # A two-digit year first is too rare to be assumed, but makes the other orders uncertain.
    best = min(readings[:-1], key=lambda reading: sizes[np.isnat(reading)].sum())
    column.refuse(
        (np.isnat(best) & ~missing)[codes],
        "not a date, or not in the order of the other dates,",
        "Correct it, or give the form, like `read: {date_format: '%d/%m/%Y'}`; `excel` and `unix` "
        "read counts of days and of seconds.",
    )
    for other in readings:
        if (np.isnat(other) == missing).all():
            column.refuse(
                ((other != best) & ~missing)[codes],
                "a date that can be read in more than one order",
                "Give the form, like `read: {date_format: '%d/%m/%Y'}` or `'%m/%d/%y'`.",
            )
    return best[codes]


def _either(first: Dates, second: Dates) -> Dates:
    return np.where(np.isnat(first), second, first)


def _parse(spellings: pa.Array, forms: Sequence[str]) -> Dates:
    texts = pd.Series(spellings, dtype="str")
    # pandas reads "today" and "now" from the clock, whatever the form.
    texts = texts.where(texts.str.contains(r"\d"))
    found = np.full(len(texts), np.datetime64("NaT", "D"))
    for form in forms:
        left = np.isnat(found)
        parsed = pd.to_datetime(texts[left], format=form, errors="coerce", utc=True)
        found[left] = parsed.dt.tz_localize(None).to_numpy().astype("M8[D]")
    return found


def _as_stated(spellings: pa.Array, stated: str) -> Dates:
    if stated.lower() in _COUNTS:
        unit, origin = _COUNTS[stated.lower()]
        written = pd.Series(spellings, dtype="str").str.replace(",", ".")
        days: Any = pd.to_numeric(written, errors="coerce").to_numpy(float) * (unit / 86400)
        days = np.floor(np.where(np.abs(days) < 200_000, days, np.nan).round(9))
        return np.datetime64(origin) + days.astype("m8[D]")
    try:
        if "%" not in stated:
            raise ValueError("it has no field such as %d")
        zoneless = pc.replace_substring_regex(spellings, r"\s*(Z|UTC|[+-]\d\d:?\d\d)$", "")
        form = stated.replace("%z", "").replace("%Z", "").strip()
        return _parse(spellings if form == stated else zoneless, [form])
    except (ValueError, re.error) as error:
        raise InputError(
            f"read.date_format: {stated!r} cannot be used: {error}. Write it like '%d/%m/%Y'."
        ) from None
