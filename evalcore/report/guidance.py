"""What each guidance asks for, and which part of a dossier answers it.

The items are paraphrased topics. They carry no item numbers, which change between editions.
"""

from collections.abc import Collection
from dataclasses import dataclass
from typing import get_args

from evalcore.results.queries import Results
from evalcore.study.dossier import Topic
from evalcore.study.schema import Study


@dataclass(frozen=True)
class Slot:
    heading: str
    prompt: str


#: The text that only the author can write, by its key under `report.text`.
SLOTS = {
    "intended_use": Slot("Intended use", "what the classifier is for, who uses it, and on whom"),
    "design": Slot("Study design", "how and when cases were collected, and who was blind to what"),
    "population": Slot("Population", "eligibility, settings, and how well they match intended use"),
    "reference_standard": Slot(
        "Reference standard or comparator", "how each label was established, by whom, and why so"
    ),
    "sequestration": Slot(
        "Sequestration", "how the test data were kept from those who developed it"
    ),
    "modification": Slot(
        "Modification", "what changed since earlier versions, and its likely impact"
    ),
    "suitability": Slot("Choice of measures", "why these measures suit the intended use"),
    "ethics": Slot("Ethics and funding", "approvals, consent, registration, funding and interests"),
    "criteria": Slot("Reasons for the goals", "why each goal and margin, and the sample size"),
    "limitations": Slot("Limitations", "sources of bias, and where the results may not apply"),
}

#: An item's answer is a section of the report or, after "+", the author's text.
_GUIDANCE: dict[str, tuple[str, dict[str, str]]] = {
    "fda_diagnostic": (
        "FDA, Statistical Guidance on Reporting Results from Studies Evaluating Diagnostic Tests "
        "(2007)",
        {
            "The benchmark, and whether it is a reference standard": "+reference_standard",
            "The study population and its relation to intended use": "+population",
            "Every subject and result accounted for": "data",
            "2×2 counts, and rates with two-sided intervals": "tables",
            "Results by site": "site",
            "2×2 counts by subgroup": "counts",
            "Equivocal results, counted both ways": "equivocal",
            "Sources of bias": "+limitations",
        },
    ),
    "fda_ai": (
        "FDA, Artificial Intelligence-Enabled Device Software Functions (draft, 2025)",
        {
            "Intended use": "+intended_use",
            "Model version": "version",
            "Development data against test data": "development",
            "Independence of the test data": "hygiene",
            "Sequestration of the test data": "+sequestration",
            "Sites that were not used in development": "new_sites",
            "Reference standard": "+reference_standard",
            "Pre-specified criteria, and control of type I error": "criteria",
            "Reasons for the goals": "+criteria",
            "Subgroups at every operating point": "subgroups",
            "Performance in a model card": "model_card",
        },
    ),
    "fda_pccp": (
        "FDA, Predetermined Change Control Plans for AI-Enabled Device Software Functions",
        {
            "The modification and its impact": "+modification",
            "The modified model against the original and the latest version": "versions",
            "Acceptance criteria, with failures on record": "criteria",
            "Earlier evaluations on the same test cases": "reuse",
        },
    ),
    "fda_cad": (
        "FDA, guidance on computer-assisted detection devices",
        {
            "How the truth was established": "+reference_standard",
            "A trail of test-set reuse": "reuse",
            "Intervals that allow for several findings per patient": "subjects",
            "Standalone performance": "standalone",
        },
    ),
    "stard": (
        "STARD 2015",
        {
            "Study design and blinding": "+design",
            "Eligibility and setting": "+population",
            "Reference standard": "+reference_standard",
            "Thresholds, pre-specified or exploratory": "operating_points",
            "Methods of estimation": "methods",
            "Indeterminate and missing results": "equivocal",
            "Intended sample size": "+criteria",
            "Flow of participants, as a diagram": "data",
            "Baseline characteristics": "baseline",
            "Cross-tabulation, and accuracy with its precision": "tables",
            "Limitations": "+limitations",
            "Registration and funding": "+ethics",
        },
    ),
    "tripod_ai": (
        "TRIPOD+AI",
        {
            "Intended use and target population": "+intended_use",
            "Data sources and design": "+design",
            "Ethical approval": "+ethics",
            "Flow of participants": "data",
            "Development data against evaluation data": "development",
            "Discrimination": "discrimination",
            "Calibration and clinical utility": "calibration",
            "Performance in key subgroups": "subgroups",
            "Heterogeneity across sites": "heterogeneity",
            "Limitations": "+limitations",
        },
    ),
    "eu_ai_act": (
        "EU Artificial Intelligence Act, Annex IV",
        {
            "Intended purpose": "+intended_use",
            "Validation and testing data": "data",
            "Accuracy overall": "discrimination",
            "Accuracy for specific groups of persons": "subgroups",
            "Why the metrics suit the system": "+suitability",
            "Limitations": "+limitations",
            "Test reports, dated and signed": "signatures",
        },
    ),
    "ivdr": (
        "EU In Vitro Diagnostic Regulation, Annex I",
        {
            "Intended purpose": "+intended_use",
            "Diagnostic sensitivity and specificity, and likelihood ratios": "accuracy",
            "Predictive values": "predictive",
            "Expected values in normal and affected populations": "standalone",
        },
    ),
}


def topics(study: Study, written: Collection[str]) -> list[str]:
    """The parts of the study's description that are written or, in a draft, still wanted."""
    wanted = set()
    if (dossier := study.submission) and dossier.status == "draft":
        answers = (answer for name in dossier.guidance for answer in _GUIDANCE[name][1].values())
        wanted = {answer[1:] for answer in answers if answer.startswith("+")}
    return [topic for topic in get_args(Topic) if topic in {*written, *wanted}]


def checklist(
    results: Results, study: Study, sections: Collection[str], written: Collection[str]
) -> dict[str, list[tuple[str, str | None, str | None]]]:
    """By guidance: each item, with the section that answers it or else what is lacking."""
    checks = {check["id"]: check["status"] for check in results.checks}
    varied = any(split["levels"] for split in results.population)
    rated = bool(results.operating_points) and not results.agreement
    versus = {each["versus"] for each in results.criteria if each["classifier"] == results.lead}
    # Readers have their means, and no 2×2 tables, likelihood ratios or predictive values.
    read = results.panels.has_thresholds and not results.operating_points
    only_means = "Only the readers’ two rates are given" * read
    unrated = "Needs a threshold and a reference standard"
    #: The section, whether the study has what the item needs, and what to say if not.
    conditions = {
        "site": ("subgroups", study.columns.site, "The plan names no site column"),
        "heterogeneity": ("subgroups", study.columns.site and results.classifiers, "Not tested"),
        "standalone": ("discrimination", results.classifiers, ""),
        "tables": ("operating_points", results.operating_points, only_means),
        "new_sites": (
            "hygiene",
            checks.get("site_overlap") not in (None, "not_checked"),
            "Not checked",
        ),
        "equivocal": ("data", True, ""),
        "version": ("data", study.classifiers[results.lead].version, "The plan gives no version"),
        "baseline": ("data", varied, "The plan names no subgroups"),
        "development": (
            "data",
            varied and results.population[1:],
            "No development data by subgroup",
        ),
        "versions": ("criteria", len(versus - {None}) > 1, "No criteria against two versions"),
        "reuse": (
            "hygiene",
            checks.get("test_reuse", "not_checked") != "not_checked",
            "Not checked",
        ),
        "subjects": ("methods", study.columns.subject, "The plan names no subject column"),
        "criteria": ("criteria", results.criteria, "The plan has no criteria"),
        "accuracy": ("operating_points", rated, only_means or unrated),
        "predictive": (
            "prevalence",
            rated and (results.has_prevalence or study.prevalence),
            only_means or ("Needs a prevalence" if rated else unrated),
        ),
    }

    #: Where a study that has no locked classifier gives the same.
    instead = {
        "discrimination": "readers" if results.panels.modalities else "training",
        "subgroups": "readers" * bool(results.panels.places),
        "operating_points": "readers" * read,
    }

    def answer(place: str) -> tuple[str | None, str | None]:
        if place.startswith("+"):
            section = "study" if place[1:] in get_args(Topic) else place[1:]
            return (section, None) if place[1:] in written else (None, "Needs author text")
        section, holds, lack = conditions.get(place, (place, True, ""))
        if section not in sections:
            section = instead.get(section) or section
        return (
            (section, None)
            if holds and section in sections
            else (None, lack or "Not in this study")
        )

    chosen = study.submission.guidance if study.submission else []
    return {
        title: [(item, *answer(place)) for item, place in items.items()]
        for title, items in (_GUIDANCE[name] for name in dict.fromkeys(chosen))
    }
