"""From cells as people write them to text and numbers."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from evalcore.data.column import Column
from evalcore.errors import InputError
from evalcore.stats.arrays import Bools, Floats

#: What programs write for a missing value, in lower case.
MISSING = ("", "na", "n/a", "nan", "null", "#n/a", "<na>", "\\n")
_MISSING_NUMBER = pa.array([*MISSING, "none", ".", "-"], pa.large_string())
_SPACING = " '’\u00a0\u202f"


def text(column: Column) -> pa.Array:
    """Cells as trimmed text, with "" for a missing one. `007` stays `007`."""
    values = column.values
    if pa.types.is_floating(values.type):
        values = pc.if_else(pc.is_nan(values), None, values)
    try:
        values = pc.cast(values, pa.large_string())
    except pa.ArrowException:
        raise InputError(
            f"{column.source}, column {column.name!r}: values of type {values.type} are neither "
            "text nor numbers. Convert them."
        ) from None
    return pc.utf8_trim_whitespace(values.fill_null(""))


def numbers(column: Column, decimal: str | None = None) -> Floats:
    """Cells as numbers, NaN where missing.

    Anything but a double or an integer goes through its shortest decimal form, so that a float32
    0.7 is the 0.7 of a threshold and not 0.699999988.
    """
    kind = column.values.type
    if kind == pa.float64() or pa.types.is_integer(kind) or pa.types.is_boolean(kind):
        values = pc.cast(column.values, pa.float64(), safe=False).to_numpy(zero_copy_only=False)
    else:
        values = _parse(column, decimal if column.delimiter else None)
    column.refuse(
        np.abs(values) > 1e300, "an infinite or too large value", "Give a finite number or a blank."
    )
    return values


def _parse(column: Column, decimal: str | None) -> Floats:
    cells = pc.ascii_lower(text(column))
    cells = pc.if_else(pc.is_in(cells, _MISSING_NUMBER), None, cells)
    # Between semicolons, 1.234 may be a thousand and more.
    point_is_decimal = decimal == "." or (decimal is None and column.delimiter != ";")
    if point_is_decimal:
        try:
            return _floats(cells)
        except pa.ArrowInvalid:
            pass

    cells = pc.replace_substring(cells, "−", "-")
    for word, digit in (("true", "1"), ("false", "0")):
        cells = pc.if_else(pc.equal(cells, word), digit, cells)
    percent = _matches(cells, "%$", missing=False)
    cells = pc.utf8_rtrim(cells, "%" + _SPACING)

    fits = {mark: _matches(cells, _pattern(mark), missing=True) for mark in decimal or ".,"}
    mark = max(fits, key=lambda mark: np.count_nonzero(fits[mark]))
    column.refuse(
        ~fits[mark],
        "not a number" if mark == "." else "not a number with a decimal comma",
        "Correct the value, or leave it blank if it is missing.",
    )
    if len(fits) == 2 and all(fit.all() for fit in fits.values()):
        column.refuse(
            _matches(cells, "," if point_is_decimal else "[.,]", missing=False),
            "a mark that may separate decimals or thousands",
            "Say which is the decimal mark: `read: {decimal: '.'}` or `read: {decimal: ','}`.",
        )
    cells = pc.replace_substring_regex(cells, f"[{_other(mark)}{_SPACING}]", "")
    cells = pc.replace_substring(cells, ",", ".")
    values = _floats(cells)
    if percent.any():
        column.refuse(
            (~percent & (np.abs(values) > 0)) | (percent & _matches(cells, "e", missing=False)),
            "not a plain percentage, unlike the others,",
            "Write the whole column one way.",
        )
        # Moving the point in the text gives the same double as writing 0.07 for 7%.
        values = _floats(pc.replace_substring_regex(cells, r"^([^e]*)$", r"\1e-2"))
    return values


def _other(mark: str) -> str:
    return "," if mark == "." else "."


def _pattern(mark: str) -> str:
    whole = rf"([1-9]\d{{0,2}}([{_other(mark)}{_SPACING}]\d{{3}})+|\d+)"
    return rf"^[+-]?({whole}([{mark}]\d*)?|[{mark}]\d+)(e[+-]?\d+)?$"


def _matches(cells: pa.Array, pattern: str, *, missing: bool) -> Bools:
    found = pc.match_substring_regex(cells, pattern).fill_null(missing)
    return found.to_numpy(zero_copy_only=False)


def _floats(cells: pa.Array) -> Floats:
    return pc.cast(cells, pa.float64()).to_numpy(zero_copy_only=False)
