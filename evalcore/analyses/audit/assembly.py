"""The keys `audit` and `snapshot` of `results.json`."""

from typing import cast

from evalcore.analyses.audit.layout import BASELINE_SOURCE, PERIODS, AuditGate
from evalcore.analyses.audit.summary import summarise
from evalcore.outcomes.binary.layout import THRESHOLDS
from evalcore.results.assembly import Assembly, Contribution
from evalcore.results.layout import Gate
from evalcore.results.part import Part
from evalcore.study.schema import Study


class _Audit(Assembly):
    def contribute(self, whole: Part, study: Study, gate: Gate) -> Contribution:
        gate = cast(AuditGate, gate)
        for_later = {"snapshot": gate["snapshot"]}
        if not (periods := whole.all(PERIODS)):
            return Contribution(for_later=for_later)
        [baseline] = whole.all(BASELINE_SOURCE)
        audit = summarise(periods, baseline, whole.estimates, study, gate)
        return Contribution(
            # Every period has the same thresholds.
            keys={THRESHOLDS.name: periods[0]["thresholds"], "audit": audit},
            for_later=for_later,
            passed=all(light["light"] != "red" for light in audit["current"]),
        )


EXTENSION = _Audit()
