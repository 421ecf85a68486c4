"""The result of one method for one figure, and the quantiles that intervals share."""

import math
from dataclasses import dataclass, replace

from scipy import special


@dataclass(frozen=True, kw_only=True)
class Estimate:
    """A figure with its interval. Where a value is None, `note` says why."""

    estimate: float | None = None
    se: float | None = None
    lower: float | None = None
    upper: float | None = None
    p: float | None = None
    method: str
    note: str | None = None
    #: Bootstrap replicates in which the figure was undefined, and which were left out.
    replicates_dropped: int | None = None

    def noting(self, remark: str | None) -> "Estimate":
        return replace(self, note=" ".join(filter(None, [remark, self.note])) or None)


ONE_SUBJECT = "No interval: it would rest on a single subject."


def critical_value(alpha: float, df: float = math.inf) -> float:
    """The two-sided critical value of Student's t, or of the normal for infinite `df`."""
    if math.isinf(df):
        return float(-special.ndtri(alpha / 2))
    # Far tails of t overflow when squared; any value this large already gives the whole range.
    return min(abs(float(special.stdtrit(df, alpha / 2))), 1e100)
