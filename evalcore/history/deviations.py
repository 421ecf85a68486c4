"""What a freeze fixes, how a plan differs from it, and what that makes exploratory."""

from collections.abc import Iterable
from typing import Any

from evalcore.study.schema import Study

Json = dict[str, Any]

#: Changes that are listed but move no figure. Any key that this module does not know of makes
#: everything exploratory.
_HARMLESS = {
    *(
        "waive",
        "audit.waive",
        "training",
        "intervals.batch",
        "columns.site",
        "columns.date",
    ),
    *("read.encoding", "read.decimal", "read.date_format", "read.sheet", "read.not_splits"),
}
_DECLARATIONS = {"developed_on", "parameters", "training_cases", "range"}
#: Keys that bear only on criteria with these metrics.
_METRICS = {
    "curve.partial_auc": ("partial_auc", "partial_auc_mcclish"),
    "curve.specificity": ("sensitivity_at_specificity",),
    "curve.sensitivity": ("specificity_at_sensitivity",),
    "calibration.bins": ("ece", "ece_equal_count"),
    "calibration.risks": ("net_benefit",),
    "utilities": ("utility",),
    "prevalence": (),
    "comparison.margins": (),
}
_SECTIONS = ("truth", "columns", "intervals", "read", "curve", "calibration", "comparison")


def fixed(study: Study) -> Json:
    """The plan without its presentation and without the names of files."""
    exclude: Json = dict.fromkeys(("format", "title", "date", "report", "dossier", "data"), True)
    exclude |= {"truth": {"file"}, "classifiers": {"__all__": {"file", "refit_scores"}}}
    exclude["audit"] = {"findings", "signatures", "baseline_result", "baseline_sha256"}
    plan = study.model_dump(mode="json", exclude=exclude)
    for name, classifier in study.classifiers.items():
        plan["classifiers"][name] |= classifier.without_paths()
    for criterion in plan["criteria"]:
        criterion["classifier"] = criterion["classifier"] or next(iter(study.classifiers))
    return plan | {"waive": sorted(study.waive)}


def deviations(frozen: Study, study: Study, recoded: Iterable[str] = ()) -> Json:
    """`changes` and `exploratory`, as `results.json` holds them. `recoded` trainers were edited."""
    old, new = fixed(frozen), fixed(study)
    for name in new["classifiers"].keys() & recoded:
        new["classifiers"][name]["source"] = "edited"
    settings = _changed(_settings(old), _settings(new))
    models = _changed(old["classifiers"], new["classifiers"])
    groups = _changed(_groups(old), _groups(new))
    goals = _changed_criteria(old["criteria"], new["criteria"], study.acceptance.order == "fixed")

    narrow = {*_HARMLESS, *_METRICS, "acceptance", "comparison.cases"}
    if settings.get("columns.fingerprint") == "added":
        # Unless it finds copies, which only the data show: see `history`.
        narrow.add("columns.fingerprint")
    everything = bool(settings.keys() - narrow)
    classifiers = [
        name
        for name, own in new["classifiers"].items()
        if everything or _moved(old["classifiers"].get(name), own, settings)
    ]
    subgroups = [name for name in _groups(new) if everything or name in groups]
    if "columns.site" in settings and study.columns.site not in (None, *_groups(new)):
        subgroups.append(str(study.columns.site))
    metrics = {metric for key in settings for metric in _METRICS.get(key, ())}
    ordered = study.acceptance.order == "fixed"
    # All must pass is a claim about the set: without one that may have failed, it is another claim.
    whole_set = "acceptance" in settings or (not ordered and any(c == "removed" for _, c in goals))
    criteria: list[int] = []
    for number, own in enumerate(new["criteria"], 1):
        if (
            whole_set
            or (number, "added") in goals
            or (number, "changed") in goals
            or (ordered and (criteria or old["criteria"][:number] != new["criteria"][:number]))
            or {own["classifier"], *own["versus"]} & set(classifiers)
            or own["group"] in subgroups
            or own["metric"] in metrics
            or (own["versus"] and "comparison.cases" in settings)
        ):
            criteria.append(number)
    changes = [
        *settings.items(),
        *((f"classifiers.{name}", change) for name, change in models.items()),
        *((f"subgroups.{name}", change) for name, change in groups.items()),
        *((f"criteria[{number}]", change) for number, change in goals),
    ]
    return {
        "changes": [{"key": key, "change": change} for key, change in changes],
        "exploratory": {
            "everything": everything,
            "criteria": criteria,
            "classifiers": classifiers,
            "subgroups": subgroups,
        },
    }


def _settings(plan: Json) -> Json:
    apart = (*_SECTIONS, "classifiers", "subgroups", "intersections", "criteria")
    flat = {key: value for key, value in plan.items() if key not in apart}
    if audit := flat["audit"]:
        # The day of an audit moves on with its periods.
        flat["audit"] = audit | {"as_of": None, "waive": None}
        flat["audit.waive"] = sorted(audit["waive"])
    return flat | {f"{top}.{key}": value for top in _SECTIONS for key, value in plan[top].items()}


def _groups(plan: Json) -> Json:
    """An intersection changes with any of its columns."""
    columns = {each["column"]: each for each in plan["subgroups"]}
    crossed = {" × ".join(each): [columns[name] for name in each] for each in plan["intersections"]}
    return columns | crossed


def _changed(old: Json, new: Json) -> dict[str, str]:
    absent: tuple[Any, ...] = (None, [], {})
    return {
        key: "added" if before in absent else "removed" if after in absent else "changed"
        for key in new | old
        if (before := old.get(key)) != (after := new.get(key))
    }


def _moved(old: Json | None, new: Json, settings: dict[str, str]) -> bool:
    """Whether a classifier is new, is another version, or could make other calls."""
    if old is None or _changed(old, new).keys() - _DECLARATIONS:
        return True
    rules = [cut for cut in new["threshold"] if isinstance(cut, dict) and cut["utility"]]
    return any(
        "utilities" in settings or ("prevalence" in settings and not rule["prevalence"])
        for rule in rules
    )


def _changed_criteria(old: list[Json], new: list[Json], ordered: bool) -> list[tuple[int, str]]:
    """Criteria are matched by content. A removed one goes by the number that it had."""
    left, right = dict(enumerate(old, 1)), dict(enumerate(new, 1))

    def pair_off(*fields: str) -> list[tuple[int, int]]:
        pairs = []
        for number, own in list(right.items()):
            alike = (n for n, was in left.items() if all(was[f] == own[f] for f in fields or own))
            if match := next(alike, None):
                del left[match], right[number]
                pairs.append((match, number))
        return pairs

    same, edited = pair_off(), pair_off("classifier", "metric", "versus", "group")
    moved = [now for (was, now), due in zip(same, sorted(same), strict=True) if was != due[0]]
    changed = [now for _, now in edited] + (moved if ordered else [])
    return sorted(
        [(number, "changed") for number in changed]
        + [(number, "added") for number in right]
        + [(number, "removed") for number in left]
    )
