"""How often the 95% intervals of reader studies hold the truth.

Usage: python benchmarks/coverage_readers.py [STUDIES]
"""

import sys
from functools import partial

import numpy as np
from scipy.special import ndtri

from evalcore.stats import covariance, training
from evalcore.stats.matched import Match, mean_gain
from evalcore.stats.ranking import Ranking
from evalcore.stats.readers import Panel, Reading
from evalcore.stats.sample import Sample
from evalcore.stats.table import Table

STUDIES = int(sys.argv[1]) if sys.argv[1:] else 400
random = np.random.default_rng(1)


def show(label, found, truth):
    lower, upper = np.array([each.limits(0.05) if each.limits else (-1, 1) for each in found]).T
    covered, passed = np.mean((lower <= truth) & (truth <= upper)), np.mean(lower > truth)
    print(f"{label:<58} coverage {covered:6.1%}  false pass {passed:5.1%}")


def readers(positives, negatives, auc):
    """Five readers and two equal modalities, in a model like Roe and Metz's."""
    sample, means, differences = Sample(np.arange(positives + negatives) < positives), [], []
    gap, n = ndtri(auc) * (2 + 2 * 0.02) ** 0.5, len(sample)
    for _ in range(STUDIES):
        skill = gap + random.normal(0, 0.02**0.5, (2, 5, 1)) + random.normal(0, 0.02**0.5, (5, 1))
        shapes = {(n,): 0.3, (2, 1, n): 0.3, (5, n): 0.2, (2, 5, n): 0.2}
        scores = skill * sample.truth + sum(random.normal(0, v**0.5, s) for s, v in shapes.items())
        rankings = [[Ranking(sample, each) for each in modality] for modality in scores]
        error = partial(covariance.of_auc, method="jackknife")
        panel = Panel([[Reading(training.area(r), partial(error, r)) for r in m] for m in rankings])
        means.append((panel.mean(0), panel.logit_mean(0)))
        differences.append(panel.difference(0, 1))
    label = f"{positives}/{negatives} cases, AUC {auc}"
    for found in zip(*means, strict=True):
        show(f"readers' mean by {found[0].method}, {label}", found, auc)
    show(f"readers' difference, {label}", differences, 0)


def against_calls(positives, negatives, auc, spread):
    """A score and five yes/no readers with one ROC curve. `spread` is that of their thresholds."""
    sample, found = Sample(np.arange(positives + negatives) < positives), {False: [], True: []}
    gap, n = ndtri(auc) * 2**0.5, len(sample)
    for _ in range(STUDIES):
        score, *latent = (
            gap * sample.truth + (random.normal(size=n) + random.normal(size=(6, n))) / 2**0.5
        )
        calls = [Table(sample, each > random.normal(0.6 * gap, spread)) for each in latent]
        for swap, results in found.items():
            matches = [Match(Ranking(sample, score), each, swap=swap) for each in calls]
            results.append((mean_gain(matches, fixed=False), mean_gain(matches[:1], fixed=True)))
    for swap, results in found.items():
        rate = "specificity" if swap else "sensitivity"
        for who, gains in zip(("panel", "one caller"), zip(*results, strict=True), strict=True):
            show(f"{rate} against {who}, {positives}/{negatives} cases, AUC {auc}", gains, 0)


for design in ((50, 50, 0.8), (100, 100, 0.9), (25, 100, 0.95)):
    readers(*design)
for design in ((50, 50, 0.8), (100, 100, 0.9), (25, 100, 0.95), (300, 900, 0.9)):
    against_calls(*design, spread=0.4)
