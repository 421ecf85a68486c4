"""How many cases a goal needs, under the interval that its verdict will use."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import special

from evalcore.analyses.criteria.goal import Goal
from evalcore.errors import InputError
from evalcore.inference.arrays import Floats
from evalcore.inference.estimate import Inference, critical_value
from evalcore.inference.score_intervals import wilson
from evalcore.inference.unseen import fewest_for
from evalcore.outcomes.binary.statistics import auc, table
from evalcore.outcomes.binary.statistics.binary_sample import BinarySample
from evalcore.outcomes.binary.statistics.ranking import Ranking

MOST_CASES = 1_000_000
SAMPLES = 3000
#: A size whose power is no further than this above the goal is not searched below.
_SPARE = 0.03


@dataclass(frozen=True)
class Size:
    """Subjects of the class that the goal rests on or, for the AUC, of each class."""

    positives: int
    negatives: int
    power: float
    #: How many simulated studies gave the power; None if it is exact.
    samples: int | None


def sample_size(goal: Goal) -> Size:
    return _exact(goal) if goal.exact else _Search(goal).run()


def fewest_subjects(goal: Goal) -> int:
    """What a margin of non-inferiority needs even of an identical classifier; else 0."""
    return fewest_for(-goal.above, 1 - goal.level) if goal.versus and goal.above < 0 else 0


def _too_many() -> InputError:
    return InputError(
        f"This goal needs over {MOST_CASES:,} cases. Set it further below the expected value."
    )


def _size(goal: Goal, count: int, power: float, samples: int | None) -> Size:
    if goal.metric == "auc":
        ratio = (1 - goal.prevalence) / goal.prevalence if goal.prevalence else 1
        return Size(count, max(math.ceil(count * ratio - 1e-9), 2), power, samples)
    counts = (count, 0) if goal.metric == "sensitivity" else (0, count)
    return Size(*counts, power, samples)


def _exact(goal: Goal) -> Size:
    """Power rises with n in a sawtooth, so this is the least n from which it always suffices."""
    z, p, least = critical_value(1 - goal.level), goal.expected, goal.above
    spread = z * math.sqrt(least * (1 - least)) + special.ndtri(goal.power) * math.sqrt(p * (1 - p))
    guess = (spread / (p - least)) ** 2
    if guess > MOST_CASES:
        raise _too_many()
    n = np.arange(1, 1.5 * guess + 20 / (p - least))
    hits = np.floor(n * least + z * np.sqrt(n * least * (1 - least)))
    hits += wilson(np.minimum(hits / n, 1), n, -z) <= least
    power = np.where(hits > n, 0, special.betainc(hits, np.maximum(n - hits + 1, 1), p))
    last = np.flatnonzero(np.append(0, power) < goal.power)[-1]
    return _size(goal, int(n[last]), float(power[last]), None)


class _Search:
    """Simulates whole studies with normal scores, and judges each as a run would."""

    def __init__(self, goal: Goal) -> None:
        self.goal = goal

    def run(self) -> Size:
        goal, count = self.goal, 30
        z, wanted = critical_value(1 - goal.level), special.ndtri(goal.power)
        # The limit's mean and spread both shrink with the root of the size: the next try.
        for samples in (200, 400, 1000):
            limits = self._limits(count, samples)
            shortfall = self.truth - limits.mean() + wanted * limits.std()
            count = max(math.ceil(count * (shortfall / (self.truth - goal.above)) ** 2), 2)
        # The guard shrinks faster than that, so the try may also be too large.
        short, enough = 1, None
        if self.truth <= 0:  # One that is no better might turn out identical.
            short = max(fewest_subjects(goal) - 1, 1)
        while True:
            count = max(count, short + 1)
            limits = self._limits(count, SAMPLES)
            power = float(np.mean(limits > goal.above))
            if power >= goal.power:
                enough = _size(goal, count, power, len(limits))
                least = count
            else:
                short = count
            if enough and (
                enough.power < goal.power + _SPARE or least <= max(1.02 * short, short + 1)
            ):
                return enough
            if enough:
                count = max((short + least) // 2, math.floor(0.85 * least))
            else:
                reached = z + special.ndtri(max(power, 0.1))
                growth = ((z + wanted) / max(reached, 0.5)) ** 2
                count = math.ceil(count * min(max(growth, 1.01), 2))

    @cached_property
    def truth(self) -> float:
        return self.goal.expected - (self.goal.versus or 0)

    def _limits(self, count: int, samples: int) -> Floats:
        goal, size = self.goal, _size(self.goal, count, 0, None)
        rows = goal.cases_per_subject
        subjects = size.positives + size.negatives
        if subjects * rows > MOST_CASES:
            raise _too_many()
        subject = np.repeat(np.arange(subjects), rows)
        sample = BinarySample(subject < size.positives, subject=subject if rows > 1 else None)
        random = np.random.default_rng([count, samples])
        limits = []
        for _ in range(min(samples, max(samples * 5000 // len(subject), 50))):
            noise = random.normal(size=(2, len(subject)))
            if rows > 1:
                # Two rows both copy their subject's draw with the chance `icc`.
                copies = random.random(len(subject)) < math.sqrt(goal.icc or 0)
                noise = np.where(copies, random.normal(size=(2, subjects))[:, subject], noise)
            r = goal.correlation
            noise[1] = r * noise[0] + math.sqrt(1 - r * r) * noise[1]
            lower = self._inference(sample, noise).at(1 - goal.level).lower
            limits.append(-1.0 if lower is None else lower)
        return np.array(limits)

    def _inference(self, sample: BinarySample, noise: Floats) -> Inference:
        goal = self.goal
        deviates = special.ndtri([goal.expected, *filter(None, [goal.versus])])
        pairs = list(zip(deviates, noise, strict=False))
        if goal.metric != "auc":
            share: table.Share = getattr(table, goal.metric)
            tables = [table.TwoByTwo(sample, (each < cut) == sample.truth) for cut, each in pairs]
            return share.paired(*tables) if goal.versus else share(tables[0])
        first, *others = (
            Ranking(sample, each + math.sqrt(2) * shift * sample.truth) for shift, each in pairs
        )
        return auc.paired(first, *others) if others else auc.envelope(first)
