"""The simulated populations and sampling designs of the coverage study."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import product

import numpy as np
from numpy.random import Generator
from scipy.optimize import brentq
from scipy.special import log_ndtr, ndtr, ndtri

from evalcore.stats.arrays import Bools, Floats
from evalcore.stats.sample import Sample

AUCS = (0.7, 0.8, 0.9, 0.95, 0.98)
SIZES = ((15, 15), (15, 150), (30, 30), (30, 300), (100, 100), (100, 1000), (300, 300))
PAIRS = ((0.75, 0.75), (0.9, 0.8), (0.9, 0.9), (0.9, 0.98), (0.98, 0.95))
#: Evenly spaced quantiles of standard normal noise, which stand for a whole class.
QUANTILES = ndtri((np.arange(50_000) + 0.5) / 50_000)


@dataclass(frozen=True)
class Population:
    """How a classifier turns a case's standard normal noise into a logit.

    `shape` is the positives' SD, "exponential", or "ratings": five levels cut from normal scores.
    The logits are calibrated only where the SD is 1 or the scores are exponential.
    """

    auc: float
    shape: float | str
    prevalence: float

    def logits(self, truth: Bools, noise: Floats) -> Floats:
        prior = math.log(self.prevalence / (1 - self.prevalence))
        if self.shape == "exponential":
            mean = self.auc / (1 - self.auc)
            score = -log_ndtr(-noise) * np.where(truth, mean, 1)
            return prior - math.log(mean) + score * (1 - 1 / mean)
        sd = 1 if isinstance(self.shape, str) else self.shape
        shift = ndtri(self.auc) * math.hypot(1, sd)
        score = np.where(truth, shift + sd * noise, noise) - shift / 2
        if self.shape == "ratings":
            score = np.clip(np.round(score), -2, 2)
        return prior + score * shift * 2 / (1 + sd * sd)

    @cached_property
    def thresholds(self) -> list[float]:
        """Where sensitivity equals specificity, and where specificity is 90%."""

        def at(truth: bool, noise: float) -> float:
            return float(self.logits(np.array(truth), np.array(noise)))

        if self.shape == "ratings":
            return [at(False, ndtri(self.auc) / math.sqrt(2) + step) for step in (0, 1)]
        even = brentq(lambda z: at(False, z) - at(True, -z), 0, 5)
        return [at(False, even), at(False, ndtri(0.9))]


#: From a generator, and whether class sizes are fixed, to a sample and two columns of noise.
Draw = Callable[[Generator, bool], tuple[Sample, Floats]]


@dataclass(frozen=True)
class Design:
    name: str
    family: str
    prevalence: float
    draw: Draw
    #: Whether both classes have 100 or more independent cases.
    large: bool = False


def _classes(random: Generator, fixed: bool, positives: int, size: int) -> Bools:
    return np.arange(size) < (positives if fixed else random.binomial(size, positives / size))


def independent(positives: int, negatives: int, *, weighted: bool = False) -> Design:
    size = positives + negatives

    def draw(random: Generator, fixed: bool) -> tuple[Sample, Floats]:
        weight = random.lognormal(size=size) if weighted else None
        truth = _classes(random, fixed, positives, size)
        return Sample(truth, weight), random.normal(size=(2, size))

    name = f"{positives}/{negatives}" + ", log-normal weights" * weighted
    family = "weights" if weighted else "independent"
    return Design(name, family, positives / size, draw, positives >= 100 and not weighted)


def clustered(subjects: int, rows: int, *, mixed: bool = False, unequal: bool = False) -> Design:
    """Half of the noise's variance lies between subjects, or within a subject's class."""

    def draw(random: Generator, fixed: bool) -> tuple[Sample, Floats]:
        sizes = random.geometric(1 / rows, subjects) if unequal else rows
        subject = np.repeat(np.arange(subjects), sizes)
        truth = _classes(random, fixed, subjects // 2, subjects)[subject]
        if mixed:
            truth = random.random(len(subject)) < 0.5
        shared, own = random.normal(size=(2, 2, subjects)), random.normal(size=(2, len(subject)))
        # A subject shifts both classes alike by half of its effect, and each apart by the rest.
        common = random.normal(size=(2, subjects))[:, subject]
        effect = (common + shared[:, truth.astype(int), subject]) / math.sqrt(2)
        return Sample(truth, subject=subject), (effect + own) / math.sqrt(2)

    name = f"{subjects} subjects of {'very unequal size' if unequal else f'{rows} rows'}"
    return Design(name + ", in both classes" * mixed, "subjects", 0.5, draw)


def verified(size: int) -> Design:
    """Only a fifth of the low scorers get a label, and they are weighted up."""

    def draw(random: Generator, fixed: bool) -> tuple[Sample, Floats]:
        noise, truth = random.normal(size=(2, size)), _classes(random, fixed, size // 3, size)
        chance = np.where(ndtr(noise[0]) < 0.3, 0.2, 1.0)
        kept = random.random(size) < chance
        return Sample(truth[kept], 1 / chance[kept]), noise[:, kept]

    return Design(f"{size} cases, weights tied to the score", "weights", size // 3 / size, draw)


DEPENDENT = (
    clustered(8, 20),
    clustered(8, 20, mixed=True),
    clustered(20, 5),
    clustered(30, 5, unequal=True),
    clustered(30, 5, unequal=True, mixed=True),
    clustered(100, 3, mixed=True),
    independent(30, 60, weighted=True),
    independent(100, 200, weighted=True),
    verified(300),
    verified(1500),
)


@dataclass(frozen=True)
class Cell:
    design: Design
    aucs: tuple[float, ...]
    shape: float | str
    #: The correlation of two classifiers' noise.
    correlation: float = 0.0

    @property
    def family(self) -> str:
        return "ratings" if self.shape == "ratings" else self.design.family

    @cached_property
    def populations(self) -> list[Population]:
        return [Population(auc, self.shape, self.design.prevalence) for auc in self.aucs]

    def logits(self, truth: Bools, noise: Floats) -> list[Floats]:
        r = self.correlation
        columns = noise[0], r * noise[0] + math.sqrt(1 - r * r) * noise[1]
        return [each.logits(truth, z) for each, z in zip(self.populations, columns, strict=False)]

    def __str__(self) -> str:
        shape = self.shape if isinstance(self.shape, str) else f"SD {self.shape}"
        paired = f", correlation {self.correlation}" * (len(self.aucs) > 1)
        return f"{self.design.name}; AUC {' and '.join(map(str, self.aucs))}, {shape}{paired}"


def cells() -> Iterator[Cell]:
    sizes = [independent(*size) for size in SIZES]
    for design, auc, shape in product(sizes, AUCS, (0.5, 1, 2, "exponential", "ratings")):
        yield Cell(design, (auc,), shape)
    for design, auc, shape in product(DEPENDENT, (0.7, 0.9, 0.98), (1, 2)):
        yield Cell(design, (auc,), shape)
    for design, aucs, shape, r in product(sizes[:6], PAIRS, (1, 2), (0.3, 0.8)):
        yield Cell(design, aucs, shape, r)
    for design, aucs in product(sizes[:6], PAIRS[1:4]):
        yield Cell(design, aucs, "ratings", 0.8)
    for design, aucs, r in product(DEPENDENT, (PAIRS[1], PAIRS[2], PAIRS[4]), (0.3, 0.8)):
        yield Cell(design, aucs, 1, r)
