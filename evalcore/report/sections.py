"""Which sections a report has, and their numbers."""

import string
from collections.abc import Collection
from typing import Any, get_args

from evalcore.report import guidance
from evalcore.results.queries import Results
from evalcore.study.dossier import Topic
from evalcore.study.schema import Study

_ALWAYS = ("data", "hygiene", "provenance")
_OF_CLASSIFIERS = (
    *("discrimination", "operating_points", "prevalence", "calibration", "comparison"),
    *("subgroups", "curve_shape", "convex_hull", "model_card"),
)
_APPENDICES = ("counts", "model_card", "guidance")


def sections(results: Results, study: Study, written: Collection[str]) -> dict[str, str]:
    """The titles of the sections that have something to show, or that the author wrote for."""
    candidates = (_of_audit if results.audit else _of_study)(results, study, written)
    found = {
        name: title
        for name, (title, shown) in candidates.items()
        if (name in _ALWAYS if results.failed else shown or name in written)
        and (results.classifiers or name not in _OF_CLASSIFIERS)
        and (shown or name not in ("readers", "training"))
    }
    placed = {*found, *(get_args(Topic) if "study" in found else ())}
    if set(written) <= (placed if results.failed else {"summary", *placed}):
        return found
    # No text is dropped. What has no section comes before the provenance, which every report has.
    titles, at = list(found.items()), list(found).index("provenance")
    return dict([*titles[:at], ("notes", "The author’s notes"), *titles[at:]])


def _of_audit(
    results: Results, study: Study, written: Collection[str]
) -> dict[str, tuple[str, Any]]:
    several = len(results.classifiers) > 1
    alerts = "Alerts, champion and challenger" if several else "Alerts"
    return {
        "study": ("The study", guidance.topics(study, written)),
        "trends": ("Trends and lights", True),
        "discrimination": ("Discrimination", True),
        "grades": ("Calibration by grade", True),
        "stability": ("Stability", True),
        "alerts": (
            alerts,
            results.flow["analysed"]["rows"] and (several or results.has_prevalence),
        ),
        "subgroups": ("Subgroups", study.subgroups or study.columns.site),
        "findings": ("Breaches and findings", True),
        "data": ("Data and flow of cases", True),
        "hygiene": ("Data hygiene", True),
        "limitations": ("Limitations", False),
        "methods": ("Methods", True),
        "provenance": ("Provenance", True),
        "signatures": ("Signatures", study.audit and study.audit.signatures),
    }


def _of_study(
    results: Results, study: Study, written: Collection[str]
) -> dict[str, tuple[str, Any]]:
    dossier, extras = study.submission, study.report.extras
    draft = dossier and dossier.status == "draft"
    rated = results.operating_points and not results.agreement
    return {
        "study": ("The study", guidance.topics(study, written)),
        "criteria": ("Acceptance criteria", results.criteria),
        "data": ("Data and flow of cases", True),
        "hygiene": ("Data hygiene", True),
        "readers": ("Readers", results.panels.modalities),
        "discrimination": ("Discrimination", results.classifiers),
        "operating_points": ("Operating points", results.operating_points),
        "prevalence": (
            "Prevalence and utility" if study.utilities else "Prevalence",
            rated or study.prevalence or study.utilities,
        ),
        "calibration": ("Calibration and net benefit", results.forecasters),
        "comparison": ("Comparison of classifiers", results.pairs),
        "subgroups": ("Subgroups", results.subgroups.groups),
        "curve_shape": ("Shape of the ROC curve", "curve_shape" in extras),
        "convex_hull": ("Convex hull and dominance", "convex_hull" in extras),
        "training": ("Error from training", study.training),
        "limitations": ("Limitations", draft),
        "methods": ("Methods", True),
        "provenance": ("Provenance", True),
        "signatures": ("Signatures", dossier and dossier.signatures),
        "counts": (
            "2×2 tables by subgroup",
            dossier and results.operating_points and results.subgroups.groups,
        ),
        "model_card": ("Model card", dossier and results.classifiers),
        "guidance": ("Where each guidance is answered", dossier and dossier.guidance),
    }


def numbering(names: Collection[str]) -> dict[str, str]:
    """Numbers for the body, and letters for the appendices."""
    body = [name for name in names if name not in _APPENDICES]
    appendices = [name for name in names if name in _APPENDICES]
    letters = dict(zip(appendices, string.ascii_uppercase, strict=False))
    return {name: str(number) for number, name in enumerate(body, 1)} | letters
