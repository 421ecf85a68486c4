"""The key `training`. docs/training.md describes it."""

import re
from typing import TYPE_CHECKING, Annotated, Literal

from pydantic import AfterValidator, BeforeValidator, Field

from evalcore.study.fields import Model, Text, as_list, distinct
from evalcore.study.options import Shares

if TYPE_CHECKING:
    from evalcore.study.schema import Study

MOST_REFITS = 20_000

Method = Literal["bootstrap632", "cross_validation", "jackknife", "learning_curve", "variance"]


def _trainer(text: str) -> str:
    place, _, name = text.strip().rpartition(":")
    if not (name.isidentifier() and re.fullmatch(r".+\.py|\w+(\.\w+)*", place)):
        raise ValueError(f"{text!r} does not name a function. Write it like `models.py:make_model`")
    return text.strip()


Trainer = Annotated[Text, AfterValidator(_trainer)]


class Training(Model):
    methods: Annotated[
        list[Method], BeforeValidator(as_list), AfterValidator(distinct), Field(min_length=1)
    ] = ["bootstrap632"]
    replicates: Annotated[int, Field(ge=2, le=MOST_REFITS // 4)] = 200
    folds: Annotated[int, Field(ge=2, le=50)] = 5
    repeats: Annotated[int, Field(ge=1, le=100)] = 10
    leave_out: Annotated[int, Field(ge=1, le=10**9)] | None = None
    sizes: Shares = [0.25, 0.5, 0.75]
    batch: Annotated[int, Field(ge=1, le=MOST_REFITS)] = 100

    @property
    def bootstraps(self) -> bool:
        return "bootstrap632" in self.methods or "variance" in self.methods

    @property
    def shares(self) -> list[float]:
        """The sizes on the learning curve. Its extrapolation needs the half."""
        return sorted({*self.sizes, 0.5})

    @property
    def jobs(self) -> int:
        """Among how many jobs a classifier's refits are dealt. The plan alone decides."""
        others = {"jackknife", "learning_curve", "variance"} & {*self.methods}
        refits = (self.bootstraps + len(others)) * self.replicates
        refits += self.folds * self.repeats * ("cross_validation" in self.methods)
        return min(-(-refits // self.batch), 500)


def check_training(study: "Study") -> None:
    for name, classifier in study.classifiers.items():
        key = f"classifiers.{name}"
        if classifier.refit_scores and not study.training:
            raise ValueError(f"{key}.refit_scores: these answer a plan of refits. Add `training`")
        if classifier.fit_weights and not study.columns.weight:
            raise ValueError(f"{key}.fit_weights: there are no weights. Add columns.weight")
    trainers = any(each.trainer for each in study.classifiers.values())
    if not (trainers or study.training):
        return
    if study.audit:
        raise ValueError("an audit fits no model. Remove `training` and `trainer`, and give scores")
    if not study.has_splits:
        raise ValueError(
            "fitting needs a training split, since the test split never enters a fit. Mark the "
            "rows in columns.split or, to use them all, write `data: {train: FILE}` with `training`"
        )
    if not (trainers or study.columns.case):
        raise ValueError("training: it needs a `trainer`, or columns.case for a resampling plan")


def settings_of(study: "Study") -> Training | None:
    return study.training
