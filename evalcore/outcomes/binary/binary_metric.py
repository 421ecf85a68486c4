"""What a metric of a binary outcome declares beyond any metric: how it is computed."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from functools import partial
from typing import TYPE_CHECKING, Any, Literal

from evalcore.inference.deferred import Deferred
from evalcore.inference.metric import Metric

if TYPE_CHECKING:
    from evalcore.inference.arrays import Floats
    from evalcore.inference.estimate import Inference
    from evalcore.outcomes.binary.statistics.sweep import Tally
    from evalcore.outcomes.binary.statistics.table import Share

Infer = Callable[..., "Inference"]
Derive = Callable[["Inference"], "Inference"]


@dataclass(frozen=True, kw_only=True)
class BinaryMetric(Metric):
    #: What its functions take first: a Ranking, a TwoByTwo at each threshold, or a Forecast.
    basis: Literal["ranking", "table", "forecast"]
    #: Its function by each method, the default first.
    methods: Mapping[str, Infer]
    #: The same at each prevalence that the plan states.
    methods_at_prevalence: Mapping[str, Infer] = field(default_factory=dict)
    #: Its function by each method for a difference on the same rows, in place of MOVER.
    paired: Mapping[str, Infer] = field(default_factory=dict)
    #: The key of the plan's `intervals` that chooses its method.
    chosen_by: Literal["auc", "proportion"] | None = None
    #: The plan's list of points at which it is estimated. A point's keys are passed by name.
    points: Literal["range", "specificity", "sensitivity", "prevalence", "risk"] | None = None
    #: Further arguments that come from the plan.
    needs: tuple[Literal["worth", "bins"], ...] = ()
    #: Whether it changes with prevalence, and so has no meaning in an enriched sample.
    prevalent: bool = False
    in_subgroups: bool = True
    #: Its value for each vector of weights, if it can be bootstrapped.
    of_tally: "Callable[[Tally], Floats] | None" = None
    #: The `Share` of a table's cells that it is, or is derived from.
    cells: Deferred | None = None
    #: For a monotone function of the figure that `of_tally` and `cells` describe: from that one's
    #: inference to its own.
    derive: Derive | None = None

    @property
    def default(self) -> str:
        return next(iter(self.methods))

    @property
    def share(self) -> "Share | None":
        return self.cells.target if self.cells else None

    def restated(self) -> "BinaryMetric":
        """At a stated prevalence, where it is neither a share of the table nor bootstrapped."""
        return replace(
            self,
            methods=self.methods_at_prevalence,
            points="prevalence",
            prevalent=False,
            paired={},
            chosen_by=None,
            of_tally=None,
            cells=None,
            derive=None,
        )


def each_method(infer: Infer, *methods: str) -> dict[str, Infer]:
    """For a function that takes the name of its `method`."""
    return {method: partial(infer, method=method) for method in methods}


def derived(derive: Derive, methods: Mapping[str, Infer]) -> dict[str, Infer]:
    """The methods of a monotone function of a figure, from the figure's own."""

    def by(infer: Infer) -> Infer:
        return lambda basis: derive(infer(basis))

    return {method: by(infer) for method, infer in methods.items()}


def share_metric(
    cells: Deferred, *, derive: Derive | None = None, paired: bool = False, **declared: Any
) -> BinaryMetric:
    """A share of a table's cells, or a function of one.

    It can be `paired` if every classifier has the same rows in its denominator.
    """
    methods = each_method(cells, "wilson", "clopper_pearson", "jeffreys")
    differences: dict[str, Infer] = {
        "tango_guarded": lambda *tables: cells.target.paired(*tables),
        "tango": lambda *tables: cells.target.tango(*tables),
        "mcnemar": lambda *tables: cells.target.mcnemar(*tables),
    }
    return BinaryMetric(
        basis="table",
        methods=derived(derive, methods) if derive else methods,
        paired=differences if paired else {},
        chosen_by="proportion",
        of_tally=lambda tally: cells.target.of_tally(tally),
        cells=cells,
        derive=derive,
        **declared,
    )
