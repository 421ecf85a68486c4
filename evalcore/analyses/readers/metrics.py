"""The metrics that only a panel of readers has: agreement, and the parts of its model."""

from collections.abc import Iterator
from dataclasses import replace

from evalcore.inference.metric import (
    A_TEST,
    A_VARIANCE,
    ANY_VALUE,
    MINUS_ONE_TO_ONE,
    NOT_NEGATIVE,
    PERCENT,
    VARIANCE,
    Metric,
    MetricGroup,
)
from evalcore.outcomes.binary.metrics import METRICS

BETWEEN_READERS = [
    Metric(
        name="weighted_kappa",
        label="Weighted kappa of scores",
        within=MINUS_ONE_TO_ONE,
        paper="lin",
    ),
    Metric(name="reader_agreement", label="Same call", notation=PERCENT),
    Metric(name="kappa", label="Kappa of calls", within=MINUS_ONE_TO_ONE, paper="conger"),
]
#: The same between one reader's two readings of a case.
WITHIN_READER = [replace(each, name=f"{each.name}_within") for each in BETWEEN_READERS]

#: The label of each part of a figure's variance. Its metric is named like `auc_cov1`.
COMPONENTS = {
    "variance_reader": "Reader",
    "variance_modality_reader": "Reader × modality",
    "variance_error": "Cases, and the reader’s own noise",
    "cov1": "Cov1: one reader, two modalities",
    "cov2": "Cov2: two readers, one modality",
    "cov3": "Cov3: two readers, two modalities",
}


def _of_model(figure: str) -> Iterator[Metric]:
    yield Metric(
        name=f"{figure}_modalities_equal",
        label="F for equal modalities",
        within=NOT_NEGATIVE,
        better=0,
        paper="rockette",
        why_no_errors=A_TEST,
    )
    for component, label in COMPONENTS.items():
        yield Metric(
            name=f"{figure}_{component}",
            label=label,
            notation=VARIANCE,
            within=ANY_VALUE,
            better=0,
            paper="rockette",
            why_no_errors=A_VARIANCE,
        )


_MODELS = [each for name, figure in METRICS.items() if figure.headline for each in _of_model(name)]

EXTENSION = MetricGroup([*BETWEEN_READERS, *WITHIN_READER, *_MODELS])
