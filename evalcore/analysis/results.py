"""Putting the stages' outputs together as `results.json`."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from evalcore.stats.comparison import holm
from evalcore.study.schema import Study

FORMAT = 1
Json = dict[str, Any]
_FIGURE = ("classifier", "versus", "group", "level", "metric", "at")


def combine(parts: Sequence[Json]) -> Json:
    """Join the stages' lists, put each figure's methods side by side, and adjust p-values."""
    lists = {
        name: [item for part in parts for item in part.get(name, [])]
        for name in ("estimates", "confusion", "curves")
    }
    _adjust(lists["estimates"])
    figures = defaultdict(list)
    for record in sorted(lists["estimates"], key=lambda record: record["group"] is not None):
        figures[repr([record[field] for field in _FIGURE])].append(record)
    lists["estimates"] = [
        record
        for methods in figures.values()
        for record in sorted(methods, key=lambda record: not record["primary"])
    ]
    return lists


def _adjust(estimates: list[Json]) -> None:
    """A family for Holm's adjustment is all pairs of classifiers, on one metric by one method."""
    families = defaultdict(list)
    for record in estimates:
        if record["versus"] is not None:
            families[record["metric"], record["method"]].append(record)
    for family in families.values():
        # A pair without a p-value was still planned, so it counts toward the family's size.
        adjusted = holm([1.0 if record["p"] is None else record["p"] for record in family])
        for record, p in zip(family, adjusted, strict=True):
            record["p_adjusted"] = None if record["p"] is None else p


def assemble(study: Study, combined: Json, checks: list[Json], flow: Json) -> Json:
    counts = flow["analysed"]
    repeated = counts["cases"] < counts["rows"]
    design = {
        "level": study.intervals.level,
        "replicates": study.intervals.replicates,
        "seed": study.intervals.seed,
        "sampling": study.sampling,
        "cluster": "subject" if study.columns.subject else "case" if repeated else None,
        "weighted": study.columns.weight is not None,
        "classifiers": {
            name: {"direction": classifier.direction, "scale": classifier.scale}
            for name, classifier in study.classifiers.items()
        },
    }
    head = {"format": FORMAT, "design": design, "flow": flow, "checks": checks, "criteria": []}
    return head | combined
