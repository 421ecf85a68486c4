"""Looking things up in `results.json`."""

import math
import re
from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property
from typing import Any

from evalcore.report.excerpt import SubgroupExcerpt
from evalcore.report.procedures import Panels, Procedures, of_procedure, of_readers
from evalcore.study.dossier import AGREEMENT

Record = dict[str, Any]

STATUS = {
    "fail": "Failed",
    "waived": "Waived",
    "warn": "Warning",
    "not_checked": "Not checked",
    "pass": "Passed",
}


def figure_key(record: Record) -> tuple[Any, ...]:
    """What the records of one figure, by its several methods, have in common."""
    fields = ("classifier", "versus", "metric", "group", "level", "period", "reader")
    return (
        *(record.get(field) for field in fields),
        repr(record["at"]),
        record.get("versus_threshold"),
    )


def _known_as(record: Record) -> Record:
    """The report looks percent agreement up as sensitivity and specificity."""
    for rate, name in AGREEMENT.items():
        if record["metric"].startswith(name):
            return record | {"metric": record["metric"].replace(name, rate)}
    return record


def verdict_word(verdict: Record) -> str:
    return "Met" if verdict["met"] else "Not met" if verdict["tested"] else "Not tested"


class Results:
    def __init__(self, content: dict[str, Any]) -> None:
        self.design: Record = content["design"]
        self.flow: Record = content["flow"]
        self.checks: list[Record] = content["checks"]
        self.content = content
        #: Whether the truth is only a comparator.
        self.agreement: bool = not self.design.get("reference_standard", True)
        # When hygiene fails they are listed untested, with no figure to show.
        self.criteria: list[Record] = [
            _known_as(each) | {"goals": [each["bound"]]}
            for each in ([] if self.failed else content["criteria"])
        ]
        goals = defaultdict(list)
        for verdict in self.criteria:
            goals[figure_key(verdict)].append(verdict["bound"])
        estimates = [
            record | {"goals": goals[figure_key(record)]} if goals else record
            for record in map(_known_as, content["estimates"])
            # Those of an audit's periods are looked up through AuditResults.
            if record["period"] is None
        ]
        self.panels, self.procedures = Panels(content, estimates), Procedures(content, estimates)
        #: Those of locked classifiers.
        self.estimates: list[Record] = [
            r for r in estimates if not (of_procedure(r) or of_readers(r, self.panels.modalities))
        ]
        self.confusion: list[Record] = [
            each for each in content["confusion"] if not each.get("period")
        ]
        self.curves: dict[str, Record] = {each["classifier"]: each for each in content["curves"]}
        self.classifiers: list[str] = list(self.design["classifiers"])
        # A result that an earlier release stored lacks these.
        self.tuning: list[Record] = content.get("thresholds", [])
        self.best_points: list[Record] = content.get("best_points", [])
        self.hulls: list[Record] = content.get("hulls", [])
        self.dominance: list[Record] = content.get("dominance", [])
        self.population: list[Record] = content.get("population", [])
        self.audit: Record | None = content.get("audit")
        self.freeze: Record | None = content.get("freeze")
        self._figures: dict[tuple[Any, ...], list[Record]] = defaultdict(list)
        self._primary: dict[tuple[Any, ...], list[Record]] = defaultdict(list)
        for r in self.estimates:
            self._figures[figure_key(r)].append(r)
            if r["primary"]:
                self._primary[
                    r["classifier"], r["versus"], r["metric"], r["group"], r["level"]
                ] += [r]

    def get(
        self,
        classifier: str,
        metric: str,
        threshold: float | None = None,
        group: str | None = None,
        level: str | None = None,
    ) -> Record:
        """The primary record of a figure."""
        at = None if threshold is None else {"threshold": threshold}
        found = self._primary[classifier, None, metric, group, level]
        return next(record for record in found if record["at"] == at)

    def of(
        self,
        classifier: str,
        metrics: Iterable[str],
        threshold: float | None = None,
        prevalence: float | None = None,
    ) -> list[Record]:
        """A classifier's primary records of some metrics, at all their points on the curve."""
        return [
            record
            for metric in metrics
            for record in self._primary[classifier, None, metric, None, None]
            if (record["at"] or {}).get("prevalence") == prevalence
            and (record["at"] or {}).get("threshold", threshold) == threshold
        ]

    def differences(self, pair: Record, metrics: Iterable[str]) -> list[Record]:
        """The primary records of a pair of classifiers on some metrics."""
        who = pair["classifier"], pair["versus"]
        return [record for metric in metrics for record in self._primary[*who, metric, None, None]]

    def methods(self, record: Record) -> list[Record]:
        """The records of the same figure by every method, the primary one first."""
        return self._figures[figure_key(record)]

    @property
    def failed(self) -> bool:
        return any(check["status"] == "fail" for check in self.checks)

    @property
    def missed(self) -> bool:
        """Whether a criterion is not met, or an audit's light is now red."""
        lights = self.audit["current"] if self.audit else ()
        red = any(light["light"] == "red" for light in lights)
        return red or not all(verdict["met"] for verdict in self.criteria)

    @property
    def baseline_maturing(self) -> int:
        """How many cases of an audit's baseline are too recent for an outcome."""
        periods = self.audit["periods"] if self.audit else ()
        name = self.audit and self.audit["baseline"]["name"]
        return sum(each["immature"] for each in periods if each["period"] == name)

    @property
    def exploratory(self) -> list[int]:
        """The numbers of the criteria that are not as they were frozen."""
        return sorted({v["number"] for v in self.criteria if v.get("prespecified") is False})

    @cached_property
    def deciding(self) -> list[Record]:
        """For each criterion and comparator, the verdict that came nearest to a miss."""
        found = defaultdict(list)
        for verdict in self.criteria:
            found[verdict["number"], verdict["versus"], verdict["side"]].append(verdict)

        def room(verdict: Record) -> float:
            limit, sign = verdict["limit"], 1 if verdict["side"] == "above" else -1
            return -math.inf if limit is None else sign * limit

        return [min(each, key=room) | {"levels": len(each)} for each in found.values()]

    @property
    def lead(self) -> str:
        """The classifier that the report is about."""
        if self.audit:
            return self.audit["champion"]
        named = (each["classifier"] for each in (*self.criteria, *self.operating_points))
        locked = (name for name in (*named, *self.classifiers) if name in self.classifiers)
        return next(locked, next(iter(self.flow["unscored"])))

    @property
    def lead_threshold(self) -> float | None:
        if not self.classifiers:
            return None
        places: list[Any] = [
            each["at"] for each in self.criteria if each["classifier"] == self.lead
        ]
        named = [at["threshold"] for at in places if at and "threshold" in at]
        return next(iter([*named, *self.thresholds(self.lead)]), None)

    @property
    def card_groups(self) -> dict[str, list[str]]:
        """The subgroup columns that fit on a model card."""
        return self.subgroups.on_card()

    def no_result(self, classifier: str) -> dict[str, int]:
        """How many of a classifier's test rows were equivocal, failed, or blank."""
        kinds = {kind: n["rows"] for kind, n in self.flow["no_result"].get(classifier, {}).items()}
        return kinds | {"missing": self.flow["unscored"][classifier]["rows"] - sum(kinds.values())}

    def table(
        self, classifier: str, threshold: float, group: str | None, level: str | None
    ) -> Record:
        """Empty for a level of a single subject."""
        return self._tables.get((classifier, threshold, group, level), {})

    @cached_property
    def _tables(self) -> dict[tuple[Any, ...], Record]:
        return {
            (t["classifier"], t["at"]["threshold"], t["group"], t["level"]): t
            for t in self.confusion
        }

    def said(self, text: str) -> str:
        """The software's own words, with PPA and NPA for the two rates if they are agreement."""
        if not self.agreement:
            return text
        return re.sub(r"\b[Ss]ensitivity", "PPA", re.sub(r"\b[Ss]pecificity", "NPA", text))

    @property
    def attention(self) -> list[Record]:
        """The checks that did not pass, the gravest first."""
        order = list(STATUS)
        found = [check for check in self.checks if check["status"] != "pass"]
        return sorted(found, key=lambda check: order.index(check["status"]))

    @cached_property
    def operating_points(self) -> list[Record]:
        """The 2x2 tables of the whole test set."""
        return [table for table in self.confusion if table["group"] is None]

    def thresholds(self, classifier: str) -> list[float]:
        if classifier in self.panels.modalities:
            return self.panels.thresholds(classifier)
        points = self.operating_points
        return [each["at"]["threshold"] for each in points if each["classifier"] == classifier]

    @cached_property
    def pairs(self) -> list[Record]:
        """The differences in AUC."""
        return [r for r in self.estimates if r["versus"] and r["primary"] and r["metric"] == "auc"]

    @cached_property
    def margins(self) -> list[Record]:
        """The differences that the plan gave a non-inferiority margin."""
        return [record for record in self.estimates if record.get("non_inferior") is not None]

    @property
    def without_overlap(self) -> list[Record]:
        return [
            record for record in self.estimates if record["metric"].endswith("_without_overlap")
        ]

    @property
    def forecasters(self) -> list[str]:
        """The classifiers whose calibration was assessed."""
        return [name for name, curves in self.curves.items() if curves.get("calibration_bins")]

    @property
    def all_equal(self) -> Record | None:
        return next((r for r in self.estimates if r["metric"] == "auc_all_equal"), None)

    @property
    def has_prevalence(self) -> bool:
        sampled = self.design["sampling"] == "cohort" or self.design["weighted"]
        return sampled and not self.agreement

    @property
    def unscored(self) -> list[str]:
        """The classifiers that left some test cases without a score."""
        return [name for name in self.classifiers if self.flow["unscored"][name]["rows"]]

    @cached_property
    def small_groups(self) -> set[str]:
        """The subgroup columns that have a level too small to judge."""
        flagged = (r for r in self.estimates if r.get("too_small") and r["estimate"] is not None)
        return {r["group"] for r in flagged if r["metric"] in ("auc", "sensitivity", "specificity")}

    @cached_property
    def contrasts(self) -> list[Record]:
        """The first classifier's differences in AUC between levels: one per level compared."""
        wanted = self.classifiers[0], "auc_difference", True
        return [r for r in self.estimates if (r["classifier"], r["metric"], r["primary"]) == wanted]

    @cached_property
    def subgroups(self) -> SubgroupExcerpt:
        thresholds = {name: len(self.thresholds(name)) for name in self.classifiers}
        return SubgroupExcerpt.of(self.estimates, thresholds, self.lead)
