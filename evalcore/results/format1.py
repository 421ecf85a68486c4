"""Records as format 1 of `results.json` stores them.

The format has no fields for a scenario or a contrast: they are suffixes of the metric's name. It
also renames the two rates where the truth is only a comparator. No other module knows either.
"""

from dataclasses import fields
from typing import Any

from evalcore import registry
from evalcore.results.records import Check, Confusion, Contrast, Record, Scenario, Verdict

Json = dict[str, Any]

_SCENARIOS: tuple[Scenario, ...] = ("worst_case", "best_case", "without_overlap", "resubstitution")
_CONTRASTS: dict[Contrast, str] = {
    "levels": "_difference",
    "change": "_change",
    "heterogeneity": "_heterogeneity",
    "all_equal": "_all_equal",
}
_AGREEMENT = {
    "sensitivity": "positive_percent_agreement",
    "specificity": "negative_percent_agreement",
}
_OF_RECORD = (
    *("classifier", "versus", "group", "level", "period", "reader", "split", "metric", "at"),
    *("estimate", "se", "lower", "upper", "p", "p_adjusted", "method", "primary", "n"),
    *("positives", "numerator", "denominator", "classifier_estimate", "versus_estimate", "df"),
    *("replicates_dropped", "note", "versus_threshold", "versus_level", "paired", "margin"),
    *("superior", "non_inferior", "too_small", "p_one_sided"),
)
#: What a verdict repeats from the record of its figure.
_OF_JUDGED = (
    *("classifier", "versus", "metric", "group", "level", "at", "versus_threshold", "estimate"),
    *("lower", "upper", "method", "n", "positives", "numerator", "denominator", "too_small"),
)
_OF_VERDICT = ("side", "bound", "limit", "worst_case", "tested", "met")


class RecordOwner:
    """A feature's `ownership.py`. The format does not say whose a record is, so the feature does."""

    analysis: str

    def owns(self, record: Record, design: Json) -> bool:
        raise NotImplementedError


def metric_name(record: Record, *, agreement: bool = False) -> str:
    """As it is stored."""
    rate, joint, rest = record.metric.partition("_")
    name = (_AGREEMENT.get(rate, rate) if agreement else rate) + joint + rest
    name += _CONTRASTS.get(record.contrast, "") if record.contrast else ""
    return f"{name}_{record.scenario}" if record.scenario else name


def write_record(record: Record, *, agreement: bool = False) -> Json:
    stored = {name: getattr(record, name) for name in _OF_RECORD}
    return stored | {"metric": metric_name(record, agreement=agreement)}


def write_verdict(verdict: Verdict, *, agreement: bool = False) -> Json:
    record = write_record(verdict.record, agreement=agreement)
    return {
        "number": verdict.number,
        **{name: record[name] for name in _OF_JUDGED},
        **{name: getattr(verdict, name) for name in _OF_VERDICT},
        "note": record["note"],
        "prespecified": verdict.prespecified,
    }


def read_record(stored: Json, design: Json) -> Record:
    """A field that an earlier release lacked takes its default."""
    record = Record(**{name: stored[name] for name in _OF_RECORD if name in stored})
    for rate, name in _AGREEMENT.items():
        record.metric = record.metric.replace(name, rate)
    for scenario in _SCENARIOS:
        if record.metric.endswith(f"_{scenario}"):
            record.metric, record.scenario = record.metric.removesuffix(f"_{scenario}"), scenario
    for contrast, suffix in _CONTRASTS.items():
        if record.metric.endswith(suffix):
            record.metric, record.contrast = record.metric.removesuffix(suffix), contrast
    if record.versus is not None:
        record.contrast = "classifiers"
    for owner in registry.extensions("ownership", RecordOwner):
        if owner.owns(record, design):
            record.analysis = owner.analysis
    return record


def read_verdict(stored: Json, design: Json) -> Verdict:
    return Verdict(
        number=stored["number"],
        record=read_record(stored, design),
        prespecified=stored.get("prespecified"),
        **{name: stored[name] for name in _OF_VERDICT},
    )


def read_confusion(stored: Json) -> Confusion:
    return Confusion(
        threshold=stored["at"]["threshold"],
        no_result=stored.get("no_result", 0),
        period=stored.get("period"),
        **{name: stored[name] for name in ("classifier", "group", "level", "tp", "fn", "fp", "tn")},
    )


def read_check(stored: Json) -> Check:
    return Check(**{each.name: stored[each.name] for each in fields(Check) if each.name in stored})
