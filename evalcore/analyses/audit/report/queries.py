"""Looking things up in an audit's results, and saying why each light is as it is."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from evalcore.analyses.audit.settings import Limits
from evalcore.document import numbers
from evalcore.results.queries import Record, Results

MEASURES = {
    "auc": "Discrimination",
    "calibration": "Calibration",
    "psi": "Score stability",
    "covariates": "Covariate stability",
    "prevalence": "Prevalence",
    "concentration": "Grade concentration",
    "data": "Data",
}
#: Tables show the baseline and this many of the latest periods.
MOST_SHOWN = 16


class AuditResults:
    def __init__(self, results: Results) -> None:
        assert results.audit
        self.results, audit = results, results.audit
        self.champion: str = audit["champion"]
        self.baseline: Record = audit["baseline"]
        self.limits: Record = audit["limits"]
        self.current: list[Record] = audit["current"]
        #: What sets the light `data`. A result of 0.3.0 has none.
        self.faults: list[Record] = audit.get("faults", [])
        self.counts = {each["period"]: each for each in audit["periods"]}
        self.periods = list(self.counts)
        self.lights = {(each["period"], each["measure"]): each for each in audit["lights"]}
        self._records: dict[tuple[Any, ...], list[Record]] = defaultdict(list)
        for r in results.content["estimates"]:
            if r["primary"]:
                key = r["period"], r["metric"], r["classifier"], r["versus"], r["group"], r["level"]
                self._records[key].append(r)

    def all(
        self,
        period: str,
        metric: str,
        classifier: str | None = None,
        versus: str | None = None,
        place: Sequence[str | None] = (None, None),
    ) -> list[Record]:
        return self._records.get((period, metric, classifier, versus, *place), [])

    def one(self, period: str, metric: str, *who: Any, **where: Any) -> Record | None:
        return next(iter(self.all(period, metric, *who, **where)), None)

    @property
    def shown(self) -> list[str]:
        latest = self.periods[-MOST_SHOWN:]
        return [name for name in self.periods if name in latest or name == self.baseline["name"]]

    @property
    def assessed(self) -> str | None:
        """The latest period with outcomes, unless it has under half as many as the one before."""
        found = None
        for name in self.periods:
            count = self.counts[name]["analysed"]
            sliver = found and 2 * count < self.counts[found]["analysed"]
            if count and (not sliver or name == self._lit):
                found = name
        return found

    @property
    def _lit(self) -> str | None:
        """The period of the light for discrimination, unless that is grey."""
        lit = (
            each for each in self.current if each["measure"] == "auc" and each["light"] != "grey"
        )
        return next((each["period"] for each in lit), None)

    @property
    def challengers(self) -> list[tuple[str, str]]:
        """Each pair that has the champion in it, in the plan's order."""
        names = self.results.classifiers
        pairs = (sorted((self.champion, other), key=names.index) for other in names)
        return [(first, second) for first, second in pairs if first != second]

    def places(self, period: str) -> dict[str, list[str]]:
        """The subgroup levels that have outcomes in a period."""
        found = defaultdict(list)
        for key in self._records:
            if key[:4] == (period, "auc", self.champion, None) and key[4] is not None:
                found[key[4]].append(key[5])
        return found

    def has(self, metric: str) -> bool:
        return any(key[1] == metric for key in self._records)

    def bins(self, kind: str, name: str) -> list[tuple[str, float, float]]:
        """Each bin that is used: its name, and its shares in the baseline and the latest period."""
        snapshot = self.baseline["snapshot"]
        lists = (
            snapshot["bins"],
            snapshot["slices"][0]["spreads"],
            self.counts[self.periods[-1]]["shares"],
        )
        found = [
            next((e for e in each if (e["kind"], e["name"]) == (kind, name)), None)
            for each in lists
        ]
        frozen, then, now = found
        if not (frozen and then and now):
            return []
        rows = zip(frozen["names"], then["shares"], now["shares"], strict=True)
        return [row for row in rows if row[1] or row[2]]

    @property
    def baseline_area(self) -> float | None:
        return self._baseline_figure(self.champion)

    @property
    def baseline_prevalence(self) -> float | None:
        return self._baseline_figure(None)

    def _baseline_figure(self, owner: str | None) -> float | None:
        figures = self.baseline["snapshot"]["slices"][0]["figures"]
        return next((each["estimate"] for each in figures if each["classifier"] == owner), None)

    @property
    def baseline_label(self) -> str:
        name = self.baseline["name"]
        splits = {"train": "the training split", "tune": "the tuning split"}
        return (
            str(splits.get(name, name))
            if name
            else f"the result of run {self.baseline['run'][:12]}"
        )

    def reason(self, light: Record) -> str:
        if light["p"] is None:
            return light["note"] or "It could not be tested."
        if light["light"] in ("amber", "red"):
            return self._breach(light)
        if light["note"]:
            return str(light["note"])
        measure, limit = light["measure"], light.get("limit")
        red = self.limits[measure]["red"]
        if limit is None and measure == "covariates":
            return f"The values of {light['subject']} could not be compared with the baseline’s."
        text = self._change(light)
        if limit is None or (light["light"] == "grey" and limit < red):
            return f"{text}, and the data are too few to exclude the red size of {red:g}."
        if measure == "auc" and limit <= 0:
            return f"{text}, and its confidence interval excludes a fall."
        of = ""
        if measure == "auc":
            of = " of a fall"
        elif measure == "calibration" and light["subject"] == "fewer":
            of = " of an excess"
        bound = f"the confidence limit{of}, {self._size(light, limit)},"
        if light["light"] == "grey" and measure == "calibration" and self._among_grades(light):
            return f"{text}, which can be chance in one grade of several."
        if light["light"] == "grey":
            return f"{text}, but {bound} does not exclude the red size of {red:g}."
        small = light.get("unjudged")
        rest = f" That leaves out {numbers.counted(small, 'small grade')}." if small else ""
        return f"{text}; {bound} is under the red size of {red:g}.{rest}"

    def _among_grades(self, light: Record) -> bool:
        """Whether the light's grade has its whole interval beyond the red size."""
        red = self.limits["calibration"]["red"]
        return any(
            f"grade {each['at']['grade']}" == light["subject"]
            and each["lower"] >= red * each["versus_estimate"]
            for each in self.all(light["period"], "event_rate", self.champion)
            if each["at"] and each["lower"] is not None
        )

    def _size(self, light: Record, size: float) -> str:
        limit = self.limits[light["measure"]]
        return numbers.fixed(abs(size), 2 if limit["red"] >= 1 else 3, (0, 1, *limit.values()))

    def _change(self, light: Record) -> str:
        measure, size, subject = light["measure"], light["size"], light["subject"]
        if size is None:
            return "One side has no events, and the other has or predicts some"
        shown = self._size(light, size)
        if measure == "auc":
            return f"The AUC is {shown} {'below' if size > 0 else 'above'} the baseline’s"
        if measure == "calibration" and subject == "fewer":
            return f"Predicted events are {shown} times those observed"
        if measure == "calibration":
            return f"Events are {shown} times those predicted{f' in {subject}' if subject else ''}"
        if measure == "prevalence":
            return f"It is {subject} than the baseline’s by a factor of {shown}"
        if measure == "concentration":
            return f"The Herfindahl index is {shown} times the baseline’s"
        largest = "largest " if light["light"] != "grey" else ""
        return f"The {largest}PSI is {shown}, for {subject}" if subject else f"The PSI is {shown}"

    def _breach(self, light: Record) -> str:
        measure, size, text = light["measure"], light["size"], self._change(light)
        limit, p = self.limits[measure], _light_p(light["p"], self.limits["significance"])
        p = f"one-sided {p}" if measure == "auc" else p
        if light["light"] == "amber" and (size is None or size >= limit["red"]):
            safe = light["subject"] == "fewer" and measure == "calibration"
            why = "on the safe side" if safe else "too little evidence for red"
            return f"{text} ({p}): {why}, so amber."
        return f"{text} ({p}); the {light['light']} limit is {limit[light['light']]:g}."

    def changes(self) -> str:
        """How the lights differ from the period before's, which the present data set anew."""
        latest, baseline = self.periods[-1], self.baseline["name"]
        if latest == baseline and self.periods[1:]:
            return "No period follows the baseline yet, and those before it set no current light."
        if latest == baseline:
            return "There is only the baseline, so nothing can be compared yet."
        if self.periods[-2:-1] in ([], [baseline]):
            return "This is the first period after the baseline."
        lights = [each for each in self.current if each["measure"] != "data"]
        compared = [each for each in lights if each["before"]]
        moved = [
            f"{MEASURES[each['measure']].lower()} from {each['before']} to {each['light']}"
            for each in compared
            if each["before"] != each["light"]
        ]
        if moved:
            return f"Changed since the period before, on the present data: {'; '.join(moved)}."
        same = [MEASURES[e["measure"]].lower() for e in compared if e["period"] == latest]
        if not same:
            return ""
        which = "" if len(same) == len(lights) and not self.faults else f" for {', '.join(same)}"
        return f"On the present data, the period before had the same lights{which}."

    def cautions(self) -> list[str]:
        """What a signer should know about the limits and maturity."""
        changed = [
            f"{colour} for {name} from {default[colour]:g} to {limit:g}"
            for name, default in Limits().model_dump().items()
            for colour, limit in self.limits[name].items()
            if limit != default[colour]
        ]
        said = [f"The plan changes default limits: {', '.join(changed)}."] if changed else []
        if late := self.results.flow.get("after_as_of"):
            said.append(
                f"Check audit.as_of, which is before the date of {numbers.counted(late, 'case')}. "
                "Later cases set no light."
            )
        start = self.baseline["name"]
        if earlier := self.periods[: self.periods.index(start)] if start in self.periods else []:
            cases = numbers.counted(sum(self.counts[name]["rows"] for name in earlier), "case")
            said.append(f"The data hold {cases} from before the baseline, which set no light.")
        if maturing := self.results.baseline_maturing:
            said.append(
                f"The baseline will change: it has {numbers.counted(maturing, 'case')} to mature."
            )
        return said

    def unanswered(self, findings: Sequence[Record]) -> list[str]:
        """The measures that are red or persistent, and that no open finding names."""
        named = {each["measure"].casefold() for each in findings if each["open"]}
        return [
            MEASURES[each["measure"]]
            for each in self.current
            if (each["light"] == "red" or each["persistent"])
            and not named & {each["measure"], MEASURES[each["measure"]].casefold()}
        ]


def _light_p(p: float, significance: Record) -> str:
    red = significance["red"]
    for least in (min(0.001, red), min(0.001, max(red, Limits().significance.red))):
        if p < least:
            return f"p\u00a0<\u00a0{least:g}"
    return f"p\u00a0=\u00a0{numbers.fixed(p, 3, list(significance.values()))}"
