"""The question that `evalcore samplesize` answers."""

from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from evalcore.study.fields import Model
from evalcore.study.options import Share


class Goal(Model):
    metric: Literal["sensitivity", "specificity", "auc"]
    expected: Share
    above: Annotated[float, Field(gt=-1, lt=1)]
    #: The value of a second classifier on the same cases. The goal is then on the difference.
    versus: Share | None = None
    correlation: Annotated[float, Field(ge=0, le=0.99)] = 0.5
    prevalence: Annotated[float, Field(ge=1e-5, le=0.99)] | None = None
    cases_per_subject: Annotated[int, Field(ge=1, le=1000)] = 1
    icc: Annotated[float, Field(ge=0, le=1)] | None = None
    power: Annotated[float, Field(ge=0.5, le=0.99)] = 0.8
    level: Annotated[float, Field(ge=0.5, le=0.9999)] = 0.95

    @model_validator(mode="after")
    def _can_be_met(self) -> Self:
        if self.above <= 0 and not self.versus:
            raise ValueError("--above must lie between 0 and 1, unless --versus makes it a margin")
        truth = self.expected - (self.versus or 0)
        if self.above >= truth - 1e-9:
            raise ValueError(
                f"no study shows more than {self.above:g} when the truth is {truth:g}. Set --above "
                "lower"
            )
        if (self.cases_per_subject > 1) != (self.icc is not None):
            raise ValueError("clustering needs both --cases-per-subject and --icc. Give both")
        return self

    @property
    def design_effect(self) -> float:
        return 1 + (self.cases_per_subject - 1) * (self.icc or 0)

    @property
    def exact(self) -> bool:
        """Whether the power is a binomial tail."""
        return self.metric != "auc" and not self.versus and self.cases_per_subject == 1
