"""Whether stored verdicts follow from the stored figures. That holds whatever the method was."""

from collections.abc import Iterator

from evalcore.analyses.audit.settings import Limits
from evalcore.outcomes.binary.metrics import METRICS
from evalcore.results.queries import Record, Results, figure_key

_ENDS = {"above": ("lower", 1), "below": ("upper", -1)}


def contradictions(results: Results) -> Iterator[str]:
    yield from _of_criteria(results)
    yield from _of_differences(results)
    if results.audit:
        yield from _of_lights(results.audit)
    if results.failed == bool(results.content["estimates"]) and results.classifiers:
        yield "checks: there are estimates if, and only if, no check has failed"


def _clears(limit: float | None, sign: int, goal: float) -> bool:
    return limit is not None and sign * limit > sign * goal


def _of_criteria(results: Results) -> Iterator[str]:
    primary = {figure_key(each): each for each in results.estimates if each["primary"]}
    ordered = results.criteria and results.design["acceptance"]["order"] == "fixed"
    missed = [each["number"] for each in results.criteria if not each["met"]]
    for verdict in results.criteria:
        name, (end, sign) = f"criterion {verdict['number']}", _ENDS[verdict["side"]]
        limit, own = verdict["limit"], verdict[end]
        stopped = results.failed or (ordered and any(n < verdict["number"] for n in missed))
        if verdict["tested"] == bool(stopped):
            yield f"{name}: whether it was tested does not follow from the other verdicts"
        if verdict["met"] != (verdict["tested"] and _clears(limit, sign, verdict["bound"])):
            yield f"{name}: its verdict does not follow from its limit and goal"
        worse = verdict["worst_case"] and (own is None or not _clears(limit, sign, own))
        if limit != own and not (worse and own is not None):
            yield f"{name}: its limit is not that of its interval"
        record = primary.get(figure_key(verdict), verdict)
        if (record["lower"], record["upper"]) != (verdict["lower"], verdict["upper"]):
            yield f"{name}: its interval is not the one among the estimates"


def _of_differences(results: Results) -> Iterator[str]:
    worst = {
        figure_key(each | {"metric": each["metric"].removesuffix("_worst_case")}): each
        for each in results.estimates
        if (each["primary"] and each["metric"].endswith("_worst_case"))
        or each["method"] == "orh_guarded"
    }
    for record in results.estimates:
        if record.get("superior") is None:
            continue
        sign = METRICS[record["metric"]].better
        end = "lower" if sign > 0 else "upper"
        limits = record[end], worst.get(figure_key(record), record)[end]
        goals = {"superior": 0, "non_inferior": record["margin"]}
        for verdict, margin in goals.items():
            due = None if margin is None else all(_clears(x, sign, -sign * margin) for x in limits)
            if sign and record[verdict] != due:
                pair = f"{record['classifier']} minus {record['versus']}"
                yield f"{record['metric']} of {pair}: `{verdict}` does not follow from its limit"


def _of_lights(audit: Record) -> Iterator[str]:
    limits = audit["limits"]

    def reaches(light: Record, colour: str) -> bool:
        large = light["size"] is None or light["size"] >= limits[light["measure"]][colour]
        return bool(large and light["p"] < limits["significance"][colour])

    for light in audit["lights"]:
        colour = light["light"]
        if light["p"] is None:
            continue
        # Too few events, or a grade with only one or two, is at most amber.
        capped = light["measure"] == "calibration"
        due = ["green", "grey"]
        if reaches(light, "red"):
            due = ["red", "amber"] if capped else ["red"]
        elif reaches(light, "amber"):
            due = ["amber"]
        # Its whole interval may lie beyond the red size, which the light does not store.
        if light["size"] is None or light["size"] >= limits[light["measure"]]["red"]:
            due += [] if reaches(light, "red") else ["amber"]
            due += ["red"] if light["p"] < Limits().significance.red else []
        if colour not in due:
            yield (
                f"the light {light['measure']} of {light['period']}: {colour} does not follow "
                "from its size and p-value"
            )
    # The light for the data sums up every period.
    for light in (each for each in audit["current"] if each["measure"] != "data"):
        if {key: value for key, value in light.items() if key != "before"} not in audit["lights"]:
            yield f"the current light {light['measure']}: it is not that of its period"
