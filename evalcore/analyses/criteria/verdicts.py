"""The verdict on each claim that the plan's criteria make."""

import math
from itertools import product

from evalcore.analyses.criteria.claims import Claim, claims
from evalcore.analyses.readers.design import ReaderStudy
from evalcore.outcomes.binary.formulas import by_formula
from evalcore.outcomes.binary.resampled import by_bootstrap
from evalcore.outcomes.binary.task_planner import TaskPlanner
from evalcore.outcomes.binary.tasks import Record, Task, task_record
from evalcore.study.schema import Study

#: What a verdict repeats from the record of its figure.
_FIGURE = (
    *("classifier", "versus", "metric", "group", "level", "at", "versus_threshold", "estimate"),
    *("lower", "upper", "method", "n", "positives", "numerator", "denominator", "too_small"),
)


def verdicts(
    planner: TaskPlanner, cores: int | None = None, panel: ReaderStudy | None = None
) -> list[Record]:
    """One record per goal, comparator and level. In a fixed order, a miss ends the testing."""
    records: list[Record] = []
    for claim in claims(planner, panel):
        figures = [_figure(planner, task, cores) for task in (claim.observed, *claim.extremes)]
        missed = any(not each["met"] and each["number"] < claim.number for each in records)
        tested = not (missed and planner.study.acceptance.order == "fixed")
        for side in ("above", "below"):
            if getattr(claim.criterion, side) is not None:
                records.append(_verdict(claim, side, figures, tested))
    return records


def untested(study: Study) -> list[Record]:
    """The criteria of a study whose hygiene failed, as far as the plan alone names them."""
    records = []
    for number, criterion in enumerate(study.criteria, 1):
        goals = {"above": criterion.above, "below": criterion.below}
        others: list[str | None] = [*criterion.versus] or [None]
        levels: list[str | None] = [*criterion.level] or [None]
        for versus, level, side in product(others, levels, goals):
            if goals[side] is not None:
                named = {
                    "classifier": criterion.classifier or next(iter(study.classifiers)),
                    "versus": versus,
                    "metric": criterion.name,
                    "group": criterion.group,
                    "level": level,
                }
                goal = {"side": side, "bound": goals[side], "limit": None, "worst_case": False}
                outcome = {"tested": False, "met": False, "note": "Not tested: hygiene failed."}
                records.append({"number": number} | dict.fromkeys(_FIGURE) | named | goal | outcome)
    return records


def _figure(planner: TaskPlanner, task: Task | Record, cores: int | None) -> Record:
    if not isinstance(task, Task):
        return task
    if task.resampled:
        [done] = by_bootstrap(planner.test, [task], planner.study.intervals, cores)
        return task_record(*done)
    return task_record(task, *by_formula(task, planner.alpha))


def _verdict(claim: Claim, side: str, figures: list[Record], tested: bool) -> Record:
    bound, (end, sign) = (
        getattr(claim.criterion, side),
        {"above": ("lower", 1), "below": ("upper", -1)}[side],
    )

    def height(figure: Record) -> float:
        return -math.inf if figure[end] is None else sign * figure[end]

    observed, worst = figures[0], min(figures, key=height)
    # Reviewers recompute the readers' usual limit, so it stands unless the guard overturns it.
    if worst["method"] == "orh_guarded" and not height(worst) <= sign * bound < height(observed):
        worst = observed
    limit, note = worst[end], observed["note"]
    if observed["level"] is not None and not observed["n"]:
        note = "Not estimable: the test set has no labelled and scored case of this level."
    elif limit is None and worst is not observed:
        note = f"In the worst case for missing results: {worst['note']}"
    return {
        "number": claim.number,
        **{field: observed[field] for field in _FIGURE},
        "side": side,
        "bound": bound,
        "limit": limit,
        "worst_case": worst is not observed,
        "tested": tested,
        "met": tested and limit is not None and sign * limit > sign * bound,
        "note": note,
    }
