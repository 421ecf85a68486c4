"""Checks that need performance figures, and so run only after the gate."""

import math
from collections import defaultdict
from collections.abc import Callable
from dataclasses import replace
from functools import wraps
from typing import Any

from evalcore.analyses.audit.settings import NEAR_PERFECT
from evalcore.hygiene.finding import Finding, Performance, and_, named

Record = dict[str, Any]

#: A fall in AUC from training to test is large above the first, or above the second if sampling
#: error cannot explain it.
LARGE_GAP, NOTABLE_GAP = 0.1, 0.05
_NO_AUC = Finding("not_checked", "There is no AUC on a test set.")


def _areas(performance: Performance, metric: str = "auc") -> dict[str, Record]:
    """Each classifier's primary record, on the test set or in training."""
    split = None if metric == "auc" else "train"
    records = [
        record
        for record in performance.estimates
        if record["metric"] == metric
        and record["estimate"] is not None
        and record.get("split") == split
        and not any(map(record.get, ("group", "versus", "reader")))
    ]
    areas: dict[str, Record] = {}
    for record in sorted(records, key=lambda record: not record.get("primary")):
        areas.setdefault(record["classifier"], record)
    return {name: areas[name] for name in performance.study.classifiers if name in areas}


def _on_new_cases(performance: Performance) -> dict[str, Record]:
    """The AUC on the test set or, without one, on the cases that refits left out."""
    found = (
        _areas(performance, name) for name in ("auc", "auc_cross_validation", "auc_out_of_bag")
    )
    return next(filter(None, found), {})


def _backward_readers(performance: Performance) -> dict[str, list[str]]:
    """By modality. One reader may have turned the scale round."""
    readers = defaultdict(list)
    for r in performance.estimates:
        if (
            r["metric"] == "auc"
            and r.get("reader")
            and r["estimate"] is not None
            and r["estimate"] < 0.5
        ):
            readers[r["classifier"]].append(r["reader"])
    return readers


def _in_every_period(check: Callable[[Performance], Finding]) -> Callable[[Performance], Finding]:
    """In an audit, a check warns if it does so in any period."""

    @wraps(check)
    def checked(performance: Performance) -> Finding:
        if not performance.study.audit:
            return check(performance)
        periods = defaultdict(list)
        for record in performance.estimates:
            periods[record["period"]].append(record)
        found = {name: check(replace(performance, estimates=own)) for name, own in periods.items()}
        made = [each for each in found.values() if each.status != "not_checked"]
        warned = defaultdict(list)
        for name, each in found.items():
            if each.status == "warn":
                warned[each.message].append(name)
        if not made:
            return _NO_AUC
        counts = sum(each.count or 0 for each in made), sum(each.total or 0 for each in made)
        if not warned:
            return Finding("pass", f"{made[0].message[:-1]}, in any period.", *counts)
        said = (f"{message[:-1]} in {_some(names)}." for message, names in warned.items())
        return Finding("warn", " ".join(said), *counts)

    return checked


def _some(periods: list[str]) -> str:
    if len(periods) > 6:
        return f"{len(periods)} periods, the latest being {periods[-1]}"
    return and_(periods)


@_in_every_period
def direction(performance: Performance) -> Finding:
    if not (areas := _on_new_cases(performance)):
        return _NO_AUC
    backwards = [
        f"“{name}” (declared {performance.study.classifiers[name].direction})"
        for name, area in areas.items()
        if area["estimate"] < 0.5
    ]
    backwards += [
        f"reader {named(readers)} in “{name}”"
        for name, readers in _backward_readers(performance).items()
        if areas[name]["estimate"] >= 0.5
    ]
    if backwards:
        message = f"The AUC is below 0.5 for {', '.join(backwards)}."
        return Finding("warn", message, len(backwards), len(areas))
    return Finding("pass", "No AUC is below 0.5 in the declared direction.", 0, len(areas))


def _exceeds(high: Record, low: Record, by: float) -> bool:
    """Whether two independent estimates differ by more than `by`, and by more than their error."""
    gap = _gap(high, low)
    if high["lower"] is None or low["upper"] is None:
        return False
    error = math.hypot(high["estimate"] - high["lower"], low["upper"] - low["estimate"])
    return gap > max(by, error)


def _gap(high: Record, low: Record) -> float:
    return round(high["estimate"] - low["estimate"], 12)


@_in_every_period
def too_good(performance: Performance) -> Finding:
    if not (areas := _on_new_cases(performance)):
        return _NO_AUC
    trained = _areas(performance, "auc_resubstitution") if _areas(performance) else {}
    perfect = [name for name, area in areas.items() if area["estimate"] >= NEAR_PERFECT]
    better = [n for n in areas if n in trained and _exceeds(areas[n], trained[n], NOTABLE_GAP)]
    found = [f"The AUC is {NEAR_PERFECT} or more for {named(perfect)}."] * bool(perfect)
    if better:
        found.append(f"The AUC is clearly higher in test than in training for {named(better)}.")
    if found:
        return Finding("warn", " ".join(found), len({*perfect, *better}), len(areas))
    also = ", or is clearly higher in test than in training" * bool(trained)
    own = (r["estimate"] for r in performance.estimates if r["metric"] == "auc" and r.get("reader"))
    if any(area and area >= NEAR_PERFECT for area in own):
        also += ", apart from those of single readers"
    return Finding("pass", f"No AUC reaches {NEAR_PERFECT}{also}.", 0, len(areas))


def resubstitution_gap(performance: Performance) -> Finding:
    tested, trained = _areas(performance), _areas(performance, "auc_resubstitution")
    gaps = {name: _gap(trained[name], area) for name, area in tested.items() if name in trained}
    if not tested:
        return _NO_AUC
    if not gaps:
        message = "No classifier has scores for training rows of both classes (columns.split)."
        return Finding("not_checked", message, needs="training scores")
    large = [
        name
        for name, gap in gaps.items()
        if gap > LARGE_GAP or _exceeds(trained[name], tested[name], NOTABLE_GAP)
    ]
    unscored = [name for name in performance.study.classifiers if name not in gaps]
    left = f" It could not be checked for {named(unscored)}." * bool(unscored)
    falls = ", and ".join(
        f"from {trained[name]['estimate']:.3f} in training to {tested[name]['estimate']:.3f} in "
        f"test for {named([name])}"
        for name in large or [max(gaps, key=gaps.__getitem__)]
    )
    if large:
        return Finding("warn", f"The AUC falls {falls}.{left}", len(large), len(gaps))
    if max(gaps.values()) <= 0:
        return Finding("pass", f"No AUC is lower in test than in training.{left}", 0, len(gaps))
    return Finding("pass", f"The largest fall in AUC is {falls}.{left}", 0, len(gaps))
