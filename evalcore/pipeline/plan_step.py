"""Steps that work from the plan's files and give files: the gate's two, and those that render."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

from evalcore.pipeline.masks import Mask
from evalcore.pipeline.plan import Plan
from evalcore.pipeline.steps import Step
from evalcore.store.cache import Entry


@dataclass(frozen=True)
class PlanJob:
    name: str
    plan: Plan
    #: The outputs of the steps that it needs.
    inputs: Mapping[str, Entry]


def always(_: Plan) -> bool:
    return True


def whole_run(plan: Plan) -> object:
    return plan.provenance()["run"]


@dataclass(frozen=True, kw_only=True)
class PlanStep(Step):
    """It has one job. Its `work` takes a `PlanJob` and gives `Files`."""

    wanted: Callable[[Plan], bool] = always
    #: What its key holds of the plan, besides the keys of what it needs.
    depends_on: Callable[[Plan], object] = whole_run
    #: With a mask, the plan's study is handed over under it, and the key holds that too.
    mask: Mask | None = None
