"""The simulated populations and sampling designs of the coverage study."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import product

import numpy as np
from numpy.random import Generator
from scipy.optimize import brentq
from scipy.special import log_ndtr, ndtr, ndtri

from evalcore.inference.arrays import Bools, Floats, Ints
from evalcore.outcomes.binary.statistics.binary_sample import BinarySample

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
Draw = Callable[[Generator, bool], tuple[BinarySample, Floats]]


@dataclass(frozen=True)
class Design:
    name: str
    family: str
    prevalence: float
    draw: Draw
    #: Whether both classes have 100 or more independent cases.
    large: bool = False
    #: A very large sample, where the noise is not standard normal.
    whole: Callable[[], tuple[BinarySample, Floats]] | None = None


def _classes(random: Generator, fixed: bool, positives: int, size: int) -> Bools:
    return np.arange(size) < (positives if fixed else random.binomial(size, positives / size))


def independent(positives: int, negatives: int, *, weighted: bool = False) -> Design:
    size = positives + negatives

    def draw(random: Generator, fixed: bool) -> tuple[BinarySample, Floats]:
        weight = random.lognormal(size=size) if weighted else None
        truth = _classes(random, fixed, positives, size)
        return BinarySample(truth, weight), random.normal(size=(2, size))

    name = f"{positives}/{negatives}" + ", log-normal weights" * weighted
    family = "weights" if weighted else "independent"
    return Design(name, family, positives / size, draw, positives >= 100 and not weighted)


def clustered(subjects: int, rows: int, *, mixed: bool = False, unequal: bool = False) -> Design:
    """Half of the noise's variance lies between subjects, or within a subject's class."""

    def draw(random: Generator, fixed: bool) -> tuple[BinarySample, Floats]:
        sizes = random.geometric(1 / rows, subjects) if unequal else rows
        subject = np.repeat(np.arange(subjects), sizes)
        truth = _classes(random, fixed, subjects // 2, subjects)[subject]
        if mixed:
            truth = random.random(len(subject)) < 0.5
        shared, own = random.normal(size=(2, 2, subjects)), random.normal(size=(2, len(subject)))
        # A subject shifts both classes alike by half of its effect, and each apart by the rest.
        common = random.normal(size=(2, subjects))[:, subject]
        effect = (common + shared[:, truth.astype(int), subject]) / math.sqrt(2)
        return BinarySample(truth, subject=subject), (effect + own) / math.sqrt(2)

    name = f"{subjects} subjects of {'very unequal size' if unequal else f'{rows} rows'}"
    return Design(name + ", in both classes" * mixed, "subjects", 0.5, draw)


def verified(size: int) -> Design:
    """Only a fifth of the low scorers get a label, and they are weighted up."""

    def draw(random: Generator, fixed: bool) -> tuple[BinarySample, Floats]:
        noise, truth = random.normal(size=(2, size)), _classes(random, fixed, size // 3, size)
        chance = np.where(ndtr(noise[0]) < 0.3, 0.2, 1.0)
        kept = random.random(size) < chance
        return BinarySample(truth[kept], 1 / chance[kept]), noise[:, kept]

    return Design(f"{size} cases, weights tied to the score", "weights", size // 3 / size, draw)


def case_control(positives: int, negatives: int) -> Design:
    """One negative in ten is sampled, and weighted up."""

    def draw(random: Generator, fixed: bool) -> tuple[BinarySample, Floats]:
        truth = _classes(random, fixed, positives, positives + negatives)
        sample = BinarySample(truth, np.where(truth, 1.0, 10.0), weighted_by_stratum=True)
        return sample, random.normal(size=(2, len(truth)))

    prevalence = positives / (positives + 10 * negatives)
    return Design(f"{positives}/{negatives}, weighted by class", "weights", prevalence, draw)


def power_law(random: Generator, patients: int) -> Ints:
    sizes = np.arange(1, 41)
    return random.choice(sizes, patients, p=sizes**-2.2 / (sizes**-2.2).sum())


def few_large(random: Generator, patients: int, share: float = 0.05) -> Ints:
    large = random.random(patients) < share
    return np.where(large, random.integers(15, 26, patients), random.integers(1, 4, patients))


def fewer_large(random: Generator, patients: int) -> Ints:
    return few_large(random, patients, 0.02)


def lesions(patients: int, sizes: Callable[[Generator, int], Ints]) -> Design:
    """Patients with more lesions are harder, and twice as many subjects have one negative row.

    At the first threshold of an AUC of 0.9, the logit of finding one of a patient's k lesions is
    3 - 0.8 ln k plus a standard normal per patient.
    """

    def draw(random: Generator, _: bool, patients: int = patients) -> tuple[BinarySample, Floats]:
        counts = sizes(random, patients)
        logit = np.repeat(3 - 0.8 * np.log(counts) + random.normal(size=patients), counts)
        subject = np.repeat(np.arange(3 * patients), [*counts, *[1] * (2 * patients)])
        noise = random.normal(size=(2, len(subject)))
        margin = logit + random.logistic(size=len(logit))
        noise[0, : len(logit)] = margin / 2 - ndtri(0.9) / math.sqrt(2)
        return BinarySample(subject < patients, subject=subject), noise

    def whole() -> tuple[BinarySample, Floats]:
        sample, noise = draw(np.random.default_rng(0), False, 200_000)
        return BinarySample(sample.truth), noise

    name = f"{patients} patients, {sizes.__name__.replace('_', ' ')}, the large ones harder"
    return Design(name, "large subjects", 0.55, draw, whole=whole)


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
    case_control(50, 200),
)


@dataclass(frozen=True)
class Cell:
    design: Design
    aucs: tuple[float, ...]
    shape: float | str
    #: The correlation of two classifiers' noise.
    correlation: float = 0.0
    #: The shares of positives that the first classifier ranks last, and of negatives first.
    failures: tuple[float, float] = (0, 0)
    #: The share of cases that get a label, among those that the last classifier does not flag.
    verified: float = 1

    @property
    def family(self) -> str:
        if self.verified < 1:
            return "verification"
        if any(self.failures):
            return "rare failures"
        return "ratings" if self.shape == "ratings" else self.design.family

    @cached_property
    def populations(self) -> list[Population]:
        return [Population(auc, self.shape, self.design.prevalence) for auc in self.aucs]

    def logits(self, truth: Bools, noise: Floats) -> list[Floats]:
        r = self.correlation
        columns = noise[0], r * noise[0] + math.sqrt(1 - r * r) * noise[1]
        return [each.logits(truth, z) for each, z in zip(self.populations, columns, strict=False)]

    def draw(self, random: Generator, fixed: bool) -> tuple[BinarySample, list[Floats]]:
        sample, noise = self.design.draw(random, fixed)
        truth, logits = sample.truth, self.logits(sample.truth, noise)
        if any(self.failures):
            fails = random.random(len(truth)) < np.where(truth, *self.failures)
            logits[0] = np.where(fails, _failed(truth), logits[0])
        if self.verified < 1:
            chance = np.where(logits[-1] >= self.populations[-1].thresholds[0], 1, self.verified)
            kept = random.random(len(truth)) < chance
            sample, logits = BinarySample(truth[kept], 1 / chance[kept]), [x[kept] for x in logits]
        return sample, logits

    def whole(self) -> tuple[BinarySample, list[Floats]]:
        """The population, as far as each classifier's own figures depend on it."""
        if self.design.whole:
            sample, noise = self.design.whole()
            return sample, self.logits(sample.truth, noise)
        count, prevalence = len(QUANTILES), self.design.prevalence
        truth = np.repeat([True, False], count)
        weight = np.where(truth, prevalence, 1 - prevalence)
        first, *others = replace(self, correlation=1).logits(truth, np.tile(QUANTILES, (2, 2)))
        if not any(self.failures):
            return BinarySample(truth, weight), [first, *others]
        fails = np.where(truth, *self.failures)
        weight = np.append(weight * (1 - fails), weight * np.maximum(fails, 1e-12))
        logits = [np.append(first, _failed(truth)), *(np.tile(each, 2) for each in others)]
        return BinarySample(np.tile(truth, 2), weight), logits

    def __str__(self) -> str:
        shape = self.shape if isinstance(self.shape, str) else f"SD {self.shape}"
        parts = [f"{self.design.name}; AUC {' and '.join(map(str, self.aucs))}", shape]
        if len(self.aucs) > 1:
            parts.append(f"correlation {self.correlation}")
        for share, name in zip(self.failures, ("positives", "negatives"), strict=True):
            if share:
                parts.append(f"fails on {share:.1%} of {name}")
        if self.verified < 1:
            parts.append(f"{self.verified:.0%} of the unflagged verified")
        return ", ".join(parts)


def _failed(truth: Bools) -> Floats:
    """The logit of an outright failure: probabilities of about 1 in 8,000 for the true class."""
    return np.where(truth, -9.0, 9.0)


def _area_for(sensitivity: float) -> float:
    """The AUC at which sensitivity and specificity both reach this."""
    return round(float(ndtr(math.sqrt(2) * ndtri(sensitivity))), 4)


def unseen_failures() -> Iterator[Cell]:
    """Designs in which many samples hold none of the failures that decide a figure."""
    for sensitivity, positives, negatives, share in (
        (0.936, 78, 422, 0.15),
        (0.936, 156, 844, 0.05),
        (0.936, 156, 844, 0.3),
        (0.8, 500, 4500, 0.2),
    ):
        design, auc = independent(positives, negatives), _area_for(sensitivity)
        yield Cell(design, (auc,), 1, verified=share)
        yield Cell(design, (auc, auc), 1, 0.9, verified=share)
    for size, auc, r, loss in (
        ((100, 400), 0.85, 0.99, 0.02),
        ((100, 400), 0.7, 0.999, 0.01),
        ((300, 900), 0.85, 0.99, 0.01),
        # Just past the margins that a sample without a failure, or with one, can meet.
        ((100, 400), 0.95, 0.999, 0.032),
        ((100, 400), 0.95, 0.98, 0.029),
        ((100, 400), 0.95, 0.999, 0.05),
    ):
        yield Cell(independent(*size), (auc, auc), 1, r, (loss / auc, 0))
    yield Cell(independent(50, 450), (0.95, 0.95), 1, 1, (0.05, 0))
    yield Cell(independent(100, 400), (0.9, 0.9), 1, 0.99, (0, 0.008))
    for failures in ((0.02, 0), (0.035, 0), (0, 0.008)):
        yield Cell(independent(100, 400), (0.995,), 1, failures=failures)
    for design in (lesions(100, power_law), lesions(40, few_large)):
        yield Cell(design, (0.9,), 1)
        yield Cell(design, (0.9, 0.9), 1, 0.5)
    for auc in (0.8, 0.95, 0.99):
        yield Cell(independent(30, 3000), (auc,), 1)


def cells() -> Iterator[Cell]:
    yield from unseen_failures()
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
    yield Cell(lesions(100, fewer_large), (0.9,), 1)
