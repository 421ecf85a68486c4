"""A short simulation: how often the default 95% intervals hold a truth that is known."""

import math
from collections.abc import Callable

import numpy as np
from scipy import special

from evalcore.inference.arrays import Floats
from evalcore.inference.estimate import Inference
from evalcore.outcomes.binary.statistics import auc, table
from evalcore.outcomes.binary.statistics.binary_sample import BinarySample
from evalcore.outcomes.binary.statistics.ranking import Ranking
from evalcore.qualification.cases import Group

SAMPLES, LEVEL = 1000, 0.95
#: Three standard errors of the simulation, and a point for intervals being approximate.
TOLERANCE = 0.03
#: Subjects in each class, and the correlation of two classifiers and of a subject's cases.
SUBJECTS, CORRELATION = 60, 0.5


def _ranking(sample: BinarySample, noise: Floats, area: float) -> Ranking:
    return Ranking(sample, noise + math.sqrt(2) * special.ndtri(area) * sample.truth)


def _area(sample: BinarySample, noise: Floats) -> Inference:
    return auc.envelope(_ranking(sample, noise[0], 0.8))


def _difference(sample: BinarySample, noise: Floats) -> Inference:
    return auc.paired(_ranking(sample, noise[0], 0.8), _ranking(sample, noise[1], 0.75))


def _sensitivity(sample: BinarySample, noise: Floats) -> Inference:
    return table.sensitivity(table.TwoByTwo(sample, noise[0] < special.ndtri(0.8)))


#: The figure, its true value, and the cases per subject.
_DESIGNS: dict[str, tuple[Callable[[BinarySample, Floats], Inference], float, int]] = {
    "auc of 0.8 (envelope)": (_area, 0.8, 1),
    "auc of 0.8, 3 cases per subject": (_area, 0.8, 3),
    "auc difference of 0.05 (delong_guarded)": (_difference, 0.05, 1),
    "sensitivity of 0.8 (wilson)": (_sensitivity, 0.8, 1),
    "sensitivity of 0.8, 3 cases per subject": (_sensitivity, 0.8, 3),
}


def _coverage(name: str, seed: int) -> float:
    figure, truth, rows = _DESIGNS[name]
    subject = np.repeat(np.arange(2 * SUBJECTS), rows)
    sample = BinarySample(subject < SUBJECTS, subject=subject if rows > 1 else None)
    random, held = np.random.default_rng(seed), 0
    for _ in range(SAMPLES):
        noise = math.sqrt(CORRELATION) * random.normal(size=2 * SUBJECTS)[subject]
        noise = noise + math.sqrt(1 - CORRELATION) * random.normal(size=(2, len(subject)))
        found = figure(sample, noise).at(1 - LEVEL)
        if found.lower is not None and found.upper is not None:
            held += bool(found.lower <= truth <= found.upper)
    return held / SAMPLES


def group() -> Group:
    source = f"Nominal level; {SAMPLES:,} simulated studies"
    cases = [
        {"name": name, "expected": LEVEL, "tolerance": TOLERANCE, "source": source}
        for name in _DESIGNS
    ]
    title = "Simulated: coverage of the default 95% intervals"
    return title, cases, lambda: [_coverage(name, seed) for seed, name in enumerate(_DESIGNS)]
