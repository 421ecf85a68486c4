"""From a period's records to its lights.

A light turns amber or red only if the change is both large and significant. It is green only if
the data could have shown a change of the red size; otherwise it is grey.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass

from scipy import special

from evalcore.analysis.tasks import Record
from evalcore.stats.auc import newcombe
from evalcore.stats.estimate import critical_value
from evalcore.study.audit import Audit

ORDER = ("green", "grey", "amber", "red")


@dataclass(frozen=True)
class Evidence:
    """A change for the worse, its p-value, and the least change that could have been seen."""

    size: float
    p: float
    visible: float
    subject: str | None = None
    #: Whether it can turn a light red, or only amber.
    grave: bool = True


class Lights:
    def __init__(self, records: list[Record], audit: Audit, champion: str, level: float) -> None:
        self.limits, self.champion, self.graded = audit.limits, champion, audit.grade
        self.records = [
            r for r in records if r["primary"] and r["group"] is None and not r["versus"]
        ]
        #: From the reach of an interval to that of a one-sided test at the amber level.
        self.z = critical_value(2 * min(audit.limits.significance.amber, 0.49))
        self.scale = self.z / critical_value(1 - level)

    def all(self) -> Iterator[Record]:
        measures = {
            "auc": (self._of("auc_change", self.champion), self._fall),
            "calibration": (self._of("event_rate", self.champion), self._excess),
            "psi": (self._of("psi", self.champion), self._shift),
            "covariates": (
                [r for r in self._of("psi", None) if "covariate" in r["at"]],
                self._shift,
            ),
            "prevalence": (self._of("prevalence_change", None), self._ratio),
            "concentration": (self._concentrations(), self._concentration),
        }
        for measure, (records, weigh) in measures.items():
            if records:
                found = [
                    weigh(record, len(records)) for record in records if record["p"] is not None
                ]
                yield {"measure": measure, "cases": records[0]["n"]} | self._light(
                    measure, found, records[0]
                )

    def _of(self, metric: str, classifier: str | None) -> list[Record]:
        return [r for r in self.records if (r["metric"], r["classifier"]) == (metric, classifier)]

    def _light(self, measure: str, found: list[Evidence], first: Record) -> Record:
        if not found:
            nothing = dict.fromkeys(("size", "p", "subject"))
            return {"light": "grey", "conclusive": False, **nothing, "note": first["note"]}
        limit, significance = getattr(self.limits, measure), self.limits.significance

        def colour(each: Evidence) -> str:
            if each.grave and each.size >= limit.red and each.p < significance.red:
                return "red"
            if each.size >= limit.amber and each.p < significance.amber:
                return "amber"
            return "green"

        worst = max(found, key=lambda each: (ORDER.index(colour(each)), each.size))
        light = colour(worst)
        # The whole portfolio speaks for its grades.
        whole = found[0] if measure == "calibration" else worst
        conclusive = bool(whole.visible <= limit.red)
        if light == "green":
            worst, light = whole, "green" if conclusive and whole.size < limit.red else "grey"
        size = worst.size if math.isfinite(worst.size) else None
        facts = {"size": size, "p": worst.p, "subject": worst.subject, "note": None}
        return {"light": light, "conclusive": conclusive, **facts}

    def _fall(self, record: Record, _: int) -> Evidence:
        fall, half = -record["estimate"], record["p"] / 2
        reach = record["upper"] - record["estimate"]
        # An interval is short near 1 however few the cases, so their numbers count too.
        area = min(max(record["versus_estimate"] - self.limits.auc.red, 0.01), 0.99)
        sizes = record["positives"], record["n"] - record["positives"]
        least = self.z * math.sqrt(area * (1 - area) * newcombe(area, *sizes))
        return Evidence(fall, half if fall > 0 else 1 - half, max(self.scale * reach, least))

    def _excess(self, record: Record, tests: int) -> Evidence:
        """Observed over predicted. Too few events is the safe side, and at most amber."""
        observed, predicted = record["estimate"], record["versus_estimate"]
        ratio = observed / predicted if predicted else math.inf if observed else 1.0
        grade = record["at"] and record["at"]["grade"]
        expected = predicted * record["n"]
        if record["se"]:
            expected = predicted * observed * (1 - observed) / record["se"] ** 2
        visible = 1 + self.z * math.sqrt((1 - predicted) / expected) if expected else math.inf
        if ratio < 1 and not grade:
            size = 1 / ratio if ratio else math.inf
            return Evidence(size, min(record["p"] / 2 * tests, 1), visible, "fewer", grave=False)
        # With one or two events, the Jeffreys test rejects more often than it says.
        p, grave = min(record["p_one_sided"] * tests, 1), record["numerator"] > 2
        return Evidence(ratio, p, visible, grade and f"grade {grade}", grave)

    def _shift(self, record: Record, tests: int) -> Evidence:
        """The upper limit's reach gives the index's unit of chi-square."""
        unit = (
            self.scale / self.z * (math.sqrt(record["upper"]) - math.sqrt(record["estimate"]))
        ) ** 2
        visible = unit * special.chdtri(
            max(record["df"], 1), self.limits.significance.amber / tests
        )
        subject = record["at"] and record["at"]["covariate"]
        return Evidence(record["estimate"], min(record["p"] * tests, 1), visible, subject)

    def _ratio(self, record: Record, _: int) -> Evidence:
        now, then = record["classifier_estimate"], record["versus_estimate"]
        low, high = sorted((now, then))
        size = high / low if low > 1e-15 else math.inf if high > 1e-15 else 1.0
        reach = self.scale * (record["estimate"] - record["lower"])
        reach = max(reach, self.z * math.sqrt(then * (1 - then) / record["n"]))
        subject = "higher" if now > then else "lower"
        return Evidence(size, record["p"], 1 + reach / then if then else math.inf, subject)

    def _concentrations(self) -> list[Record]:
        """The test is whether the grades' shares moved at all."""
        moved = [r for r in self._of("psi", None) if "grade" in r["at"]]
        indices = self._of("herfindahl", None)
        return [index | {"p": each["p"]} for index, each in zip(indices, moved, strict=False)]

    def _concentration(self, record: Record, _: int) -> Evidence:
        before = record["versus_estimate"]
        reach = self.scale * ((record["upper"] or math.inf) - record["estimate"])
        return Evidence(record["estimate"] / before, record["p"], 1 + reach / before)
