"""What a result says of its freeze and of earlier evaluations, once the data have been read."""

from collections.abc import Sequence
from typing import TypedDict, cast

from evalcore.results.layout import (
    ChangedKey,
    EarlierRun,
    Exploratory,
    Freeze,
    Gate,
    OtherRun,
    Reuse,
)
from evalcore.study.schema import Study


class History(TypedDict):
    """These keys of `results.json`."""

    freeze: Freeze | None
    reuse: list[Reuse]
    other_runs: list[OtherRun]


def apart(runs: Sequence[EarlierRun | OtherRun]) -> tuple[list[EarlierRun], list[OtherRun]]:
    """The findings on the plan's own earlier runs, and those on other plans' runs."""
    own = [run for run in runs if "shared" not in run]
    return own, [cast(OtherRun, run) for run in runs if "shared" in run]


def is_reuse(seal: Reuse) -> bool:
    """Where identifiers cannot be compared, the same bytes still show reuse."""
    counts = [each["count"] for each in seal["shared"].values()]
    return any(counts) if counts else bool(seal["same_file"])


def history(study: Study, gate: Gate, freeze: Freeze | None, criteria: list[int]) -> History:
    """`criteria` are the numbers of them all."""
    own, others = apart(gate["runs"])
    if freeze:
        freeze = {**freeze, "runs": own}
        last = freeze.pop("seals_before")
        seen = any(is_reuse(seal) for seal in gate["reuse"] if seal["seal"] <= last)
        seen = seen or any(run["shared"] and run["before_freeze"] for run in others)
        if seen and (freeze["before_data"] or freeze["caveat"]):
            freeze["before_data"], freeze["caveat"] = False, "on_record"
        added = ChangedKey(key="columns.fingerprint", change="added")
        if added in freeze["changes"] and gate["flow"]["clusters"]:
            freeze["exploratory"] = _everything(study, criteria)
    return {"freeze": freeze, "reuse": gate["reuse"], "other_runs": others}


def _everything(study: Study, criteria: list[int]) -> Exploratory:
    columns = [each.column for each in study.subgroups]
    return {
        "everything": True,
        "criteria": criteria,
        "classifiers": list(study.classifiers),
        "subgroups": [*columns, *map(" × ".join, study.intersections)],
    }
