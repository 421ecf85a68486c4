"""Numbers as a reader sees them. Rounding never makes a figure say what it does not."""

import math
from collections.abc import Sequence
from decimal import ROUND_HALF_UP, Decimal
from typing import Any

Record = dict[str, Any]
NOT_ESTIMABLE = "not estimable"
_MOST_PLACES = 9
_WORDS = ("no", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine")


def fixed(value: float, places: int, landmarks: Sequence[float] = ()) -> str:
    """Round half up, with more places where the result would land on a landmark by rounding."""
    exact = Decimal(f"{value:.15g}")
    while True:
        rounded = exact.quantize(Decimal(10) ** -places, ROUND_HALF_UP)
        if rounded == exact or float(rounded) not in landmarks or places >= _MOST_PLACES:
            return f"{rounded + 0:,f}".replace("-", "−")
        places += 1


def _bounded(value: float, places: int, top: int, landmarks: Sequence[float] = ()) -> str:
    """A value from 0 to `top`, which reads as one of those only if it is."""
    finest = 10.0 ** -(places + 1)
    if 0 < value < finest:
        return f"<{fixed(finest, places + 1)}"
    if top - finest < value < top:
        return f">{fixed(top - finest, places + 1)}"
    return fixed(value, places, (0, top, *landmarks))


def _is_ratio(record: Record) -> bool:
    return record["metric"].startswith("lr_")


def _is_share(record: Record) -> bool:
    return record["denominator"] is not None


def _text(record: Record, field: str, extra: int) -> str:
    value = record[field]
    if value is None:
        return "∞"
    if _is_share(record):
        return _bounded(100 * value, 1 + extra, 100)
    if _is_ratio(record):
        if value >= 1e9:
            return f"{value:.1e}"
        places = max(0, 2 - math.floor(math.log10(value))) if value >= 1 else 3
        return fixed(value, places + extra, (0, 1)) if value else "0"
    if not record["versus"]:
        return _bounded(value, 3 + extra, 1, [0.5])
    return "+" * (value > 0) + fixed(value, 3 + extra, (-1, 0, 1))


def _extra_places(record: Record) -> int:
    """Enough places to tell the estimate from its limits."""
    values = {record[field]: field for field in ("estimate", "lower", "upper")}
    for extra in range(4):
        if len({_text(record, field, extra) for field in values.values()}) == len(values):
            return extra
    return 0


def value(record: Record) -> str:
    """86.3% or 0.893."""
    if record["estimate"] is None:
        return "∞" if record["lower"] is not None else NOT_ESTIMABLE
    return _text(record, "estimate", _extra_places(record)) + "%" * _is_share(record)


def interval(record: Record) -> str:
    """74.3 to 93.2."""
    if record["lower"] is None:
        return "no interval"
    extra = _extra_places(record)
    return f"{_text(record, 'lower', extra)} to {_text(record, 'upper', extra)}"


def details(record: Record, *, fraction: bool = True) -> list[str]:
    """What stands in brackets after a value: its fraction and its interval."""
    if record["estimate"] is None and record["lower"] is None:
        return []
    if fraction and _is_share(record):
        return [f"{record['numerator']:,}/{record['denominator']:,}", interval(record)]
    return [interval(record)]


def inline(record: Record, *, fraction: bool = True) -> str:
    """86.3% (44/51; 74.3 to 93.2)."""
    parts = details(record, fraction=fraction)
    return f"{value(record)} ({'; '.join(parts)})" if parts else value(record)


def p_value(p: float | None, confidence: float) -> str:
    if p is None:
        return "–"
    alpha = round(1 - confidence, 12)
    if p < min(alpha, 0.001):
        return f"<{min(alpha, 0.001):g}"
    return ">0.999" if 0.999 < p < 1 else fixed(p, 3, (0, alpha))


def percent(share: float) -> str:
    return f"{_bounded(100 * share, 1, 100)}%"


def level(share: float) -> str:
    return f"{100 * share:.6g}%"


def rule(threshold: float, direction: str) -> str:
    """≥ 0.42, with every digit that the plan gave."""
    number = repr(threshold).removesuffix(".0").replace("-", "−")
    return f"{'≥' if direction == 'higher' else '≤'}\u00a0{number}"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def sample(counts: Record) -> str:
    """900 rows of 300 cases from 120 subjects, leaving out what does not apply."""
    rows = f"{counts['rows']:,} rows of " if counts["cases"] < counts["rows"] else ""
    subjects = f" from {counted(counts['subjects'], 'subject')}" if counts["subjects"] else ""
    return f"{rows}{counted(counts['cases'], 'case')}{subjects}"


def spelt(count: int) -> str:
    return _WORDS[count] if count < len(_WORDS) else f"{count:,}"
