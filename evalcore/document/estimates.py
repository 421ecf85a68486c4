"""Records as a reader sees them. Rounding never makes a figure say what it does not."""

import math
from collections.abc import Sequence

from evalcore.document import numbers
from evalcore.document.numbers import NOT_ESTIMABLE, fixed
from evalcore.results.records import Record, Verdict

METRICFACTS


def _bounded(value: float, places: int, top: int, landmarks: Sequence[float]) -> str:
    return numbers.bounded(value, places, top, landmarks)


def _text(record: Record, value: float | None, extra: int, *, is_lower: bool = False) -> str:
    if value is None:
        return "−∞" if is_lower or record.lower is None else "∞"
    return number(value, record, extra)


def has_interval(record: Record) -> bool:
    return record.lower is not None or record.upper is not None


def _is_known(record: Record) -> bool:
    return record.estimate is not None or has_interval(record)


def _extra_places(record: Record) -> int:
    """Enough places to tell the estimate from its limits."""
    is_lower = {record.estimate: False, record.lower: True} | {record.upper: False}
    for extra in range(4):
        texts = {_text(record, each, extra, is_lower=lower) for each, lower in is_lower.items()}
        if len(texts) == len(is_lower):
            return extra
    return 0


def value(record: Record) -> str:
    """86.3% or 0.893."""
    if not _is_known(record):
        return NOT_ESTIMABLE
    return _text(record, record.estimate, _extra_places(record)) + unit(record)


def interval(record: Record) -> str:
    """74.3 to 93.2."""
    if not has_interval(record):
        return "no interval"
    extra = _extra_places(record)
    lower = _text(record, record.lower, extra, is_lower=True)
    return f"{lower} to {_text(record, record.upper, extra)}"


def details(record: Record, *, fraction: bool = True) -> list[str]:
    """What stands in brackets after a value: its fraction and its interval."""
    if not _is_known(record):
        return []
    if fraction and record.denominator is not None:
        return [f"{record.numerator:,}/{record.denominator:,}", interval(record)]
    return [interval(record)]


def inline(record: Record, *, fraction: bool = True) -> str:
    """86.3% (44/51; 74.3 to 93.2)."""
    parts = details(record, fraction=fraction)
    return f"{value(record)} ({'; '.join(parts)})" if parts else value(record)


def with_level(record: Record, level: float) -> str:
    """0.893 (95% confidence interval 0.851 to 0.924)."""
    if record.lower is None:
        return inline(record)
    return f"{value(record)} ({numbers.level(level)} confidence interval {interval(record)})"


def margin(record: Record) -> str:
    """A non-inferiority margin in the unit of its difference: 5 pp or 0.02."""
    assert record.margin is not None
    return numbers.short(record.margin * _scale(record)) + unit(record)


def limit(verdict: Verdict) -> str:
    """The confidence limit that decided a criterion."""
    if verdict.limit is None:
        return "none"
    return number(verdict.limit, verdict.record) + unit(verdict.record)


def is_guarded(verdict: Verdict) -> bool:
    """Whether its limit is a guarded one. Only a locked classifier has missing results instead."""
    return verdict.worst_case and verdict.record.analysis is not None


def limit_in_full(verdict: Verdict) -> str:
    """With the reason, if it is not that of the figure's own interval."""
    if not verdict.worst_case:
        return limit(verdict)
    if is_guarded(verdict):
        return f"{limit(verdict)} with room for failures that the sample missed"
    return f"{limit(verdict)} if every missing result is wrong"


def goal(verdict: Verdict) -> str:
    """> 80%, with every digit that the plan gave."""
    digits = f"{verdict.bound * _scale(verdict.record) + 0:.14g}".replace("-", "−")
    return f"{'>' if verdict.side == 'above' else '<'}\u00a0{digits}{unit(verdict.record)}"
