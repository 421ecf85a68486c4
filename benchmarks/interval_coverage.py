"""Simulate how often the default 95% intervals cover the truth with subjects and weights.

Run: python benchmarks/interval_coverage.py
Scores are normal with equal variances in both classes, and the true sensitivity is 84%.
"""

from collections.abc import Callable

import numpy as np
from scipy.special import ndtr, ndtri

from evalcore.analysis.formulas import by_formula
from evalcore.analysis.tasks import Task
from evalcore.analysis.views import Evaluated, Scores
from evalcore.stats.arrays import Floats
from evalcore.stats.curves import roc_band
from evalcore.stats.sample import Sample

SAMPLES = 4000
AUC = 0.9
RANDOM = np.random.default_rng(1)

#: A sample, and each row's standard normal noise.
Design = Callable[[], tuple[Sample, Floats]]


def independent(positives: int, negatives: int, *, weighted: bool = False) -> Design:
    rows = positives + negatives
    return lambda: (
        Sample(np.arange(rows) < positives, RANDOM.lognormal(size=rows) if weighted else None),
        RANDOM.normal(size=rows),
    )


def clustered(subjects: int, rows: int, *, mixed: bool = False, unequal: bool = False) -> Design:
    """Half of the variance lies between subjects."""

    def design() -> tuple[Sample, Floats]:
        sizes = RANDOM.geometric(1 / rows, subjects) if unequal else rows
        subject = np.repeat(np.arange(subjects), sizes)
        truth = RANDOM.random(len(subject)) < 0.4 if mixed else subject % 2 == 0
        noise = RANDOM.normal(size=subjects)[subject] + RANDOM.normal(size=len(subject))
        return Sample(truth, subject=subject), noise / np.sqrt(2)

    return design


def verified() -> tuple[Sample, Floats]:
    """Of 3,000 cases, only a fifth of the low scorers get a label, and they are weighted up."""
    noise = RANDOM.normal(size=3000)
    chance = np.where(noise < -1, 0.2, 1.0)
    kept = RANDOM.random(3000) < chance
    return Sample((np.arange(3000) < 1000)[kept], 1 / chance[kept]), noise[kept]


DESIGNS = {
    "30 positives, 300 negatives": independent(30, 300),
    "1,000 in each class": independent(1000, 1000),
    "8 subjects of 20 rows, each in one class": clustered(8, 20),
    "8 subjects of 20 rows in both classes": clustered(8, 20, mixed=True),
    "30 subjects of very unequal size": clustered(30, 5, unequal=True),
    "Log-normal weights, 300 rows": independent(100, 200, weighted=True),
    "Weights tied to the score": verified,
}


def row(design: Design) -> list[str]:
    shift = np.sqrt(2) * ndtri(AUC)
    threshold = shift - 1
    truths = [AUC, ndtr(1), ndtr(1) / ndtr(-threshold), ndtr(shift + ndtri(0.1))]
    limits = []
    for _ in range(SAMPLES):
        sample, noise = design()
        scores = Scores("simulated", noise + shift * sample.truth, thresholds=[threshold])
        [view] = Evaluated(sample, [scores]).overall
        tasks = (
            Task(view, "auc", "envelope"),
            Task(view, "sensitivity", "wilson", threshold=threshold),
            Task(view, "lr_positive", "log", threshold=threshold),
        )
        found = [by_formula(task, 0.05) for task in tasks]
        band = np.ravel(roc_band(view.ranking, view.auc, 0.05, np.array([0.1])))
        limits.append([*((each.lower, each.upper) for each in found), band])
    lower, upper = np.moveaxis(np.array(limits, float), 2, 0)
    above, below = (side.mean(axis=0) for side in (lower > truths, upper < truths))
    return [f"{1 - a - b:.1%} ({a:.1%})" for a, b in zip(above, below, strict=True)]


def main() -> None:
    print("Coverage and, in brackets, how often the lower limit lay above the truth.\n")
    print(
        "| Design | AUC | Sensitivity | Positive likelihood ratio | ROC band at 90% specificity |"
    )
    print("|---|--:|--:|--:|--:|")
    for name, design in DESIGNS.items():
        print(f"| {' | '.join([name, *row(design)])} |", flush=True)


if __name__ == "__main__":
    main()
