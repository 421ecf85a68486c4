"""Looking things up in `results.json`."""

from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property
from typing import Any

Record = dict[str, Any]

STATUS = {
    "fail": "Failed",
    "waived": "Waived",
    "warn": "Warning",
    "not_checked": "Not checked",
    "pass": "Passed",
}
#: The report shows subgroups up to this many levels, for as many classifiers as fit in this many
#: rows, and always the first. The rest is left to the CSV tables.
MOST_SUBGROUP_LEVELS, MOST_SUBGROUP_ROWS = 500, 250


@dataclass(frozen=True)
class SubgroupExcerpt:
    """The part of the subgroup analysis that the report shows."""

    classifiers: list[str]
    groups: dict[str, list[str]]
    complete: bool


class Results:
    def __init__(self, content: dict[str, Any]) -> None:
        self.design: Record = content["design"]
        self.flow: Record = content["flow"]
        self.checks: list[Record] = content["checks"]
        self.estimates: list[Record] = content["estimates"]
        self.confusion: list[Record] = content["confusion"]
        self.curves: dict[str, Record] = {each["classifier"]: each for each in content["curves"]}
        self.classifiers: list[str] = list(self.design["classifiers"])
        self._figures: dict[tuple[Any, ...], list[Record]] = defaultdict(list)
        for r in self.estimates:
            threshold = r["at"] and r["at"]["threshold"]
            key = r["classifier"], r["metric"], threshold, r["group"], r["level"], r["versus"]
            self._figures[key].append(r)

    def get(
        self,
        classifier: str,
        metric: str,
        threshold: float | None = None,
        group: str | None = None,
        level: str | None = None,
    ) -> Record:
        """The primary record of a figure."""
        return self._figures[classifier, metric, threshold, group, level, None][0]

    def methods(self, record: Record) -> list[Record]:
        """The records of the same figure by every method, the primary one first."""
        threshold = record["at"] and record["at"]["threshold"]
        where = record["group"], record["level"], record["versus"]
        return self._figures[record["classifier"], record["metric"], threshold, *where]

    @property
    def failed(self) -> bool:
        return any(check["status"] == "fail" for check in self.checks)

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
        points = self.operating_points
        return [each["at"]["threshold"] for each in points if each["classifier"] == classifier]

    @cached_property
    def pairs(self) -> list[Record]:
        return [record for record in self.estimates if record["versus"] and record["primary"]]

    @property
    def all_equal(self) -> Record | None:
        return next((r for r in self.estimates if r["metric"] == "auc_all_equal"), None)

    @property
    def has_prevalence(self) -> bool:
        return self.design["sampling"] == "cohort" or self.design["weighted"]

    @property
    def unscored(self) -> list[str]:
        """The classifiers that left some test cases without a score."""
        return [name for name, counts in self.flow["unscored"].items() if counts["rows"]]

    @cached_property
    def subgroups(self) -> SubgroupExcerpt:
        groups: dict[str, dict[str, None]] = defaultdict(dict)
        for record in self.estimates:
            if record["group"] is not None:
                groups[record["group"]][record["level"]] = None
        shown, room = {}, MOST_SUBGROUP_LEVELS
        for name, levels in groups.items():
            if len(levels) <= room:
                shown[name] = list(levels)
                room -= len(levels)
        classifiers: list[str] = []
        rows = 0
        for name in self.classifiers:
            rows += (MOST_SUBGROUP_LEVELS - room) * max(len(self.thresholds(name)), 1)
            if rows <= MOST_SUBGROUP_ROWS or not classifiers:
                classifiers.append(name)
        complete = classifiers == self.classifiers and len(shown) == len(groups)
        return SubgroupExcerpt(classifiers, shown, complete)
