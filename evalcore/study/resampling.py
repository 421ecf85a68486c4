"""The keys `training` and `readers`. docs/training.md and docs/readers.md describe them."""

import re
from typing import Annotated, Literal

from pydantic import AfterValidator, BeforeValidator, Field

from evalcore.study.analyses import Shares
from evalcore.study.fields import Lines, Model, Text, as_list, distinct

MOST_REFITS = 20_000
MOST_READERS = 500

Method = Literal["bootstrap632", "cross_validation", "jackknife", "learning_curve", "variance"]


def _trainer(text: str) -> str:
    place, _, name = text.strip().rpartition(":")
    if not (name.isidentifier() and re.fullmatch(r".+\.py|\w+(\.\w+)*", place)):
        raise ValueError(
            f"{text!r} does not name a function. Write it like `models.py:make_model`"
        )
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
        by_replicates = self.bootstraps + len({"jackknife", "learning_curve"} & {*self.methods})
        refits = by_replicates * self.replicates
        refits += self.folds * self.repeats * ("cross_validation" in self.methods)
        return min(-(-refits // self.batch), 500)


class Readers(Model):
    effect: Literal["random", "fixed"] = "random"
    covariance: Literal["jackknife", "delong", "unbiased"] = "jackknife"
    interval: Literal["orh", "orh_logit"] = "orh"
    standalone: Lines = []
