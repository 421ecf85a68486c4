"""Putting the stages' outputs together as `results.json`."""

import math
from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from evalcore.analyses.criteria.verdicts import untested
from evalcore.inference.comparison import holm
from evalcore.outcomes.binary.metrics import METRICS
from evalcore.inference.unseen import fewest_for
from evalcore.study.dossier import AGREEMENT
from evalcore.study.schema import Study

FORMAT = 1
Json = dict[str, Any]
LISTS = (
    "criteria",
    "estimates",
    "confusion",
    "curves",
    "thresholds",
    "best_points",
    "hulls",
    "dominance",
    "reader_curves",
    "training",
)
_FIGURE = ("classifier", "versus", "group", "level", "reader", "at", "versus_threshold")


def combine(parts: Sequence[Json], study: Study) -> Json:
    """Join the stages' lists, put each figure's methods side by side, and judge differences."""
    lists = {name: [item for part in parts for item in part.get(name, [])] for name in LISTS}
    _adjust(lists["estimates"])
    figures = defaultdict(list)
    for record in sorted(lists["estimates"], key=lambda record: record["group"] is not None):
        figures[record["metric"], _figure(record)].append(record)
    for methods in figures.values():
        methods.sort(key=lambda record: not record["primary"])
    for (metric, figure), [record, *others] in figures.items():
        if record["versus"] is not None and metric in METRICS:
            worst = figures.get((f"{metric}_worst_case", figure), [])[:1]
            worst += [each for each in others if each["method"] == "orh_guarded"]
            _judge(record, worst, study.comparison.margins.get(metric))
            if record["non_inferior"] is False and record["p"] is not None:
                _note_if_too_few(record, record["margin"], study)
    for verdict in lists["criteria"]:
        if verdict["versus"] and not verdict["met"]:
            sign = -1 if verdict["side"] == "above" else 1
            _note_if_too_few(verdict, sign * verdict["bound"], study)
    return lists | {"estimates": [record for methods in figures.values() for record in methods]}


def _figure(record: Json) -> str:
    return repr([record[field] for field in _FIGURE])


def _adjust(estimates: list[Json]) -> None:
    """Holm's adjustment within each family of tests.

    A family is one metric by one method: over all classifiers or pairs of them or, in subgroups,
    over all columns and levels of one classifier.
    """
    families = defaultdict(list)
    for record in estimates:
        owner = record["classifier"] if record["group"] is not None else None
        if record["metric"] != "auc_all_equal":
            paired = record["versus"] is not None
            method = None if record["primary"] and record["method"] != "orh" else record["method"]
            families[record["metric"], method, paired, owner].append(record)
    for family in families.values():
        if any(record["p"] is not None for record in family):
            # A test without a p-value was still planned, so it counts toward the family's size.
            adjusted = holm([1.0 if record["p"] is None else record["p"] for record in family])
            for record, p in zip(family, adjusted, strict=True):
                record["p_adjusted"] = None if record["p"] is None else p


def _judge(record: Json, worst: list[Json], margin: float | None) -> None:
    """Superiority and non-inferiority, on the confidence limit that is worse for the classifier."""
    better = METRICS[record["metric"]].better
    limits = [each["lower" if better > 0 else "upper"] for each in (record, *worst)]
    least = min(-math.inf if limit is None else better * limit for limit in limits)
    if record["superior"] is False:  # The comparison is not a fair one.
        least = -math.inf
    record["superior"] = least > 0
    if margin is not None:
        record["non_inferior"] = least > -margin
        for each in (record, *worst):
            each["margin"] = margin


def _note_if_too_few(record: Json, margin: float, study: Study) -> None:
    """Say so where not even an identical classifier could have been shown within the margin."""
    if margin <= 0 or not record["method"].endswith("_guarded"):
        return
    positives, cases = record["positives"], record["n"]
    classes = (positives, "positive cases"), (cases - positives, "negative cases")
    rests_on = {"auc": min(classes), "sensitivity": classes[0], "specificity": classes[1]}
    count, counted = rests_on.get(record["metric"], (cases, "cases"))
    if count < (fewest := fewest_for(margin, 1 - study.intervals.level)):
        remark = (
            f"With fewer than {fewest:,} {counted}, not even an identical classifier can be shown "
            "to lie within this margin: the sample could miss a failure that is so rare."
        )
        record["note"] = " ".join(filter(None, [record["note"], remark]))


def _declared(study: Study) -> Json:
    return {
        name: classifier.model_dump(include={"direction", "scale", "ratings"})
        for name, classifier in study.classifiers.items()
    }


def assemble(study: Study, combined: Json, checks: list[Json], verdict: Json) -> Json:
    flow = verdict["flow"]
    counts, panel = flow["analysed"], verdict["readers"]
    unit = "subject" if study.columns.subject else "case"
    cluster = unit if counts[f"{unit}s"] < counts["rows"] else None
    design = {
        "level": study.intervals.level,
        "replicates": study.intervals.replicates,
        "seed": study.intervals.seed,
        "sampling": study.sampling,
        "cluster": "fingerprint" if "test" in (flow["clusters"] or ()) else cluster,
        "weighted": study.columns.weight is not None,
        "reference_standard": study.truth.reference_standard,
        "acceptance": study.acceptance.model_dump(),
        "prevalence": study.prevalence,
        "utilities": study.utilities and study.utilities.model_dump(),
        "classifiers": _declared(study.only(verdict["evaluated"])),
        "readers": panel
        and panel
        | study.readers.model_dump(exclude={"standalone"})
        | {"modalities": _declared(study.only(panel["modalities"]))},
    }
    failed = any(check["status"] == "fail" for check in checks)
    if failed and not combined["criteria"]:
        combined = combined | {"criteria": [r | {"prespecified": None} for r in untested(study)]}
    lights = combined["audit"]["current"] if combined.get("audit") else []
    passed = not failed and all(each["met"] for each in combined["criteria"])
    passed = passed and all(each["light"] != "red" for each in lights)
    head = {"format": FORMAT, "passed": passed, "design": design, "flow": flow, "checks": checks}
    if not study.truth.reference_standard:
        for record in (*combined["estimates"], *combined["criteria"]):
            rate, joint, rest = record["metric"].partition("_")
            record["metric"] = AGREEMENT.get(rate, rate) + joint + rest
    return head | combined | {"population": verdict["population"]}
