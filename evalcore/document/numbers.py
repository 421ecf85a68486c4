"""Numbers as a reader sees them. Rounding never makes a figure say what it does not."""

import math
import re
from collections.abc import Mapping, Sequence
from decimal import ROUND_HALF_UP, Decimal
from typing import Any

Record = dict[str, Any]
NOT_ESTIMABLE = "not estimable"
_MOST_PLACES = 9
_SUFFIX = re.compile(
    "_(worst_case|best_case|without_overlap|difference|change|resubstitution|within)$"
)
_RATES = ("prevalence", "event_rate")
_PERCENTAGES = (
    *_RATES,
    *("precision_at_budget", "recall_at_budget"),
    *("value_precision_at_budget", "value_recall_at_budget"),
    *("sensitivity", "specificity", "ppv", "npv", "accuracy"),
    *("reader_agreement", "sensitivity_at_specificity", "specificity_at_sensitivity"),
)
_RATIOS = ("lr_positive", "lr_negative", "lr_band", "false_per_true_positive")
_WITHIN_ONE = ("auc", "binormal_auc", "average_precision", "f1", "ks")
_WORDS = ("no", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine")


def fixed(value: float, places: int, landmarks: Sequence[float] = ()) -> str:
    """Round half up, with more places where the result would land on a landmark by rounding."""
    if abs(value) >= 1e15:
        return f"{value:.3g}".replace("-", "−")
    exact = Decimal(f"{value:.15g}")
    while True:
        rounded = exact.quantize(Decimal(10) ** -places, ROUND_HALF_UP)
        if rounded == exact or float(rounded) not in landmarks or places >= _MOST_PLACES:
            return f"{rounded + 0:,f}".replace("-", "−")
        places += 1


def bounded(value: float, places: int, top: int, landmarks: Sequence[float] = ()) -> str:
    """A value from 0 to `top`, which reads as one of those only if it is."""
    finest = 10.0 ** -(places + 1)
    if 0 < value < finest:
        return f"<{fixed(finest, places + 1)}"
    if top - finest < value < top:
        return f">{fixed(top - finest, places + 1)}"
    return fixed(value, places, (0, top, *landmarks))


def base_metric(record: Record) -> str:
    """`auc` for `auc_worst_case` and `auc_difference`."""
    return _SUFFIX.sub("", record["metric"])


def _is_difference(record: Record) -> bool:
    return record["versus"] is not None or record["metric"].endswith(("_difference", "_change"))


def unit(record: Record) -> str:
    if base_metric(record) not in _PERCENTAGES:
        return ""
    return "\u00a0pp" if _is_difference(record) else "%"


def number(value: float, record: Record, extra: int = 0) -> str:
    """A value on the scale of a record's metric, which never rounds onto the record's goals."""
    metric, scale = base_metric(record), 100 if unit(record) else 1
    places = extra + (
        2 if metric in _RATES else 1 if unit(record) else 4 if metric == "partial_auc" else 3
    )
    goals = [*record.get("goals", ()), *(side * (record.get("margin") or 0) for side in (1, -1))]
    goals = [float(f"{scale * goal:.15g}") for goal in (0, *goals)]
    value *= scale
    if abs(value) >= 1e9:
        return f"{value:.1e}".replace("-", "−")
    if _is_difference(record):
        return "+" * (value > 0) + fixed(value, places, (-scale, scale, *goals))
    if metric in _RATIOS and not value:
        return "0"
    if unit(record) or metric in _WITHIN_ONE:
        return bounded(value, places, scale, [*goals, *[0.5] * (scale == 1)])
    if abs(value) >= 1 and metric in (*_RATIOS, "utility", "hosmer_lemeshow"):
        places = extra + max(0, 2 - math.floor(math.log10(abs(value))))
    return fixed(value, places, (-1, 1, *goals))


def _text(record: Record, field: str, extra: int) -> str:
    if record[field] is None:
        return "−∞" if field == "lower" or record["lower"] is None else "∞"
    return number(record[field], record, extra)


def has_interval(record: Record) -> bool:
    return record["lower"] is not None or record["upper"] is not None


def _extra_places(record: Record) -> int:
    """Enough places to tell the estimate from its limits."""
    values = {record[field]: field for field in ("estimate", "lower", "upper")}
    for extra in range(4):
        if len({_text(record, field, extra) for field in values.values()}) == len(values):
            return extra
    return 0


def value(record: Record) -> str:
    """86.3% or 0.893."""
    if record["estimate"] is None and not has_interval(record):
        return NOT_ESTIMABLE
    return _text(record, "estimate", _extra_places(record)) + unit(record)


def interval(record: Record) -> str:
    """74.3 to 93.2."""
    if not has_interval(record):
        return "no interval"
    extra = _extra_places(record)
    return f"{_text(record, 'lower', extra)} to {_text(record, 'upper', extra)}"


def details(record: Record, *, fraction: bool = True) -> list[str]:
    """What stands in brackets after a value: its fraction and its interval."""
    if record["estimate"] is None and not has_interval(record):
        return []
    if fraction and record["denominator"] is not None:
        return [f"{record['numerator']:,}/{record['denominator']:,}", interval(record)]
    return [interval(record)]


def inline(record: Record, *, fraction: bool = True) -> str:
    """86.3% (44/51; 74.3 to 93.2)."""
    parts = details(record, fraction=fraction)
    return f"{value(record)} ({'; '.join(parts)})" if parts else value(record)


def limit(verdict: Record) -> str:
    """The confidence limit that decided a criterion."""
    return "none" if verdict["limit"] is None else number(verdict["limit"], verdict) + unit(verdict)


def limit_in_full(verdict: Record) -> str:
    """With the reason, if it is not that of the figure's own interval."""
    if not verdict["worst_case"]:
        return limit(verdict)
    if verdict["method"] == "orh":
        return f"{limit(verdict)} with room for failures that the sample missed"
    return f"{limit(verdict)} if every missing result is wrong"


def goal(verdict: Record) -> str:
    """> 80%, with every digit that the plan gave."""
    digits = f"{verdict['bound'] * (100 if unit(verdict) else 1) + 0:.14g}".replace("-", "−")
    return f"{'>' if verdict['side'] == 'above' else '<'}\u00a0{digits}{unit(verdict)}"


def margin(record: Record) -> str:
    """A non-inferiority margin in the unit of its difference: 5 pp or 0.02."""
    return short(record["margin"] * (100 if unit(record) else 1)) + unit(record)


def p_value(p: float | None, confidence: float) -> str:
    if p is None:
        return "–"
    alpha = round(1 - confidence, 12)
    if p < min(alpha, 0.001):
        return f"<{min(alpha, 0.001):g}"
    return ">0.999" if 0.999 < p < 1 else fixed(p, 3, (0, alpha))


def percent(share: float) -> str:
    return f"{bounded(100 * share, 1, 100)}%"


def level(share: float) -> str:
    return f"{100 * share:.6g}%"


def rule(
    threshold: float, direction: str, *, whole: bool = True, ratings: Sequence[str] = ()
) -> str:
    """≥ 0.42, with every digit or, unless `whole`, with an ellipsis after the first six or so."""
    digits = repr(threshold).removesuffix(".0").replace("-", "−")
    if ratings:
        digits = ratings[int(threshold) - 1]
    elif not whole:
        digits = re.sub(r"(\.0*+\d{6})\d{2,}", r"\1…", digits)
    return f"{'≥' if direction == 'higher' else '≤'}\u00a0{digits}"


def p_phrase(p: float, confidence: float) -> str:
    """p = 0.031 or p < 0.001."""
    text = p_value(p, confidence)
    sign, digits = (text[0], text[1:]) if text[0] in "<>" else ("=", text)
    return f"p\u00a0{sign}\u00a0{digits}"


def short(value: float, digits: int = 6) -> str:
    """A score or a plain number, to so many significant digits."""
    return f"{float(f'{value:.{digits}g}') + 0:.15g}".replace("-", "−")


def variance(value: float | None) -> str:
    """Three significant digits, without an exponent."""
    if value is None or abs(value) < 1e-12:
        return NOT_ESTIMABLE if value is None else "0"
    return fixed(value, max(2 - math.floor(math.log10(abs(value))), 0))


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def sample(counts: Mapping[str, Any]) -> str:
    """900 rows of 300 cases from 120 subjects, leaving out what does not apply."""
    rows = f"{counts['rows']:,} rows of " if counts["cases"] < counts["rows"] else ""
    subjects = f" from {counted(counts['subjects'], 'subject')}" if counts["subjects"] else ""
    return f"{rows}{counted(counts['cases'], 'case')}{subjects}"


def spelt(count: int) -> str:
    return _WORDS[count] if count < len(_WORDS) else f"{count:,}"
