"""What a result says of its freeze and of earlier evaluations, once the data have been read."""

from collections.abc import Sequence
from typing import Any

from evalcore.study.schema import Study

Json = dict[str, Any]


def apart(runs: Sequence[Json]) -> tuple[list[Json], list[Json]]:
    """The findings on the plan's own earlier runs, and those on other plans' runs."""
    return [r for r in runs if "shared" not in r], [r for r in runs if "shared" in r]


def is_reuse(seal: Json) -> bool:
    """Where identifiers cannot be compared, the same bytes still show reuse."""
    counts = [each["count"] for each in seal["shared"].values()]
    return any(counts) if counts else bool(seal["same_file"])


def history(study: Study, verdict: Json, freeze: Json | None) -> Json:
    """The keys `freeze`, `reuse` and `other_runs` of `results.json`."""
    own, others = apart(verdict["runs"])
    if freeze:
        freeze = freeze | {"runs": own}
        last = freeze.pop("seals_before")
        seen = any(is_reuse(seal) for seal in verdict["reuse"] if seal["seal"] <= last)
        seen = seen or any(run["shared"] and run["before_freeze"] for run in others)
        if seen and (freeze["before_data"] or freeze["caveat"]):
            freeze |= {"before_data": False, "caveat": "on_record"}
        added = {"key": "columns.fingerprint", "change": "added"}
        if added in freeze["changes"] and verdict["flow"]["clusters"]:
            freeze["exploratory"] = _everything(study)
    return {"freeze": freeze, "reuse": verdict["reuse"], "other_runs": others}


def _everything(study: Study) -> Json:
    columns = [each.column for each in study.subgroups]
    return {
        "everything": True,
        "criteria": list(range(1, len(study.criteria) + 1)),
        "classifiers": list(study.classifiers),
        "subgroups": [*columns, *map(" × ".join, study.intersections)],
    }
