"""Which sections a report has, and their numbers."""

import string
from collections.abc import Collection

from evalcore.report import guidance
from evalcore.report.results import Results
from evalcore.study.schema import Study

_ALWAYS = ("data", "hygiene", "provenance")
_APPENDICES = ("counts", "model_card", "guidance")


def sections(results: Results, study: Study, written: Collection[str]) -> dict[str, str]:
    """The titles of the sections that have something to show, or that the author wrote for."""
    dossier, extras = study.submission, study.report.extras
    draft = dossier and dossier.status == "draft"
    rated = results.operating_points and not results.agreement
    candidates = {
        "study": ("The study", guidance.topics(study, written)),
        "criteria": ("Acceptance criteria", results.criteria),
        "data": ("Data and flow of cases", True),
        "hygiene": ("Data hygiene", True),
        "discrimination": ("Discrimination", True),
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
        "limitations": ("Limitations", draft),
        "methods": ("Methods", True),
        "provenance": ("Provenance", True),
        "signatures": ("Signatures", dossier and dossier.signatures),
        "counts": (
            "2×2 tables by subgroup",
            dossier and results.operating_points and results.subgroups.groups,
        ),
        "model_card": ("Model card", dossier),
        "guidance": ("Where each guidance is answered", dossier and dossier.guidance),
    }
    return {
        name: title
        for name, (title, shown) in candidates.items()
        if (name in _ALWAYS if results.failed else shown or name in written)
    }


def numbering(names: Collection[str]) -> dict[str, str]:
    """Numbers for the body, and letters for the appendices."""
    body = [name for name in names if name not in _APPENDICES]
    appendices = [name for name in names if name in _APPENDICES]
    letters = dict(zip(appendices, string.ascii_uppercase, strict=False))
    return {name: str(number) for number, name in enumerate(body, 1)} | letters
