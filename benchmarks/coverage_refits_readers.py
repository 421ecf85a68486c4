"""How often the 95% intervals of training procedures and of reader studies hold the truth.

Usage: python benchmarks/coverage_refits_readers.py [STUDIES]
"""

import sys
from functools import partial

import numpy as np
from scipy.special import ndtri

from evalcore.stats import covariance, experiments, training
from evalcore.stats.ranking import Ranking
from evalcore.stats.readers import Panel, Reading
from evalcore.stats.refit_plan import Planner
from evalcore.stats.sample import Sample

STUDIES = int(sys.argv[1]) if sys.argv[1:] else 400
random = np.random.default_rng(1)


def show(label, found, truth):
    lower, upper = np.array([each.limits(0.05) if each.limits else (-1, 1) for each in found]).T
    covered, passed = np.mean((lower <= truth) & (truth <= upper)), np.mean(lower > truth)
    print(f"{label:<58} coverage {covered:6.1%}  false pass {passed:5.1%}")


def held_out(cases, refits):
    sample, areas = experiments.balanced(cases.shape[1]), []
    for refit, weights in zip(refits, experiments.refitted(cases, refits), strict=True):
        rows = np.flatnonzero(refit.counts == 0)
        areas.append(training.area(Ranking(sample.take(rows), (cases @ weights).ravel()[rows])))
    return np.array(areas)


def procedures(size, shift):
    """The truth is the AUC of the model that is fitted on all the training cases."""
    shifts, plus, folded, truth = np.full(10, shift), [], [], []
    for seed in range(STUDIES):
        cases = experiments.draw(random, size, shifts)
        weights, planner = experiments.difference(cases), Planner(np.arange(2 * size) < size, seed)
        truth.append(experiments.true_auc(weights, shifts))
        bags = held_out(cases, list(planner.bootstrap(40)))
        apparent = training.area(experiments.ranked(cases, weights))
        blend = training.point632_plus(apparent, bags.mean())
        plus.append(training.around(blend, bags.var(ddof=1), "", 39))
        folds = held_out(cases, list(planner.cross_validation(5, 6)))
        folded.append(training.cross_validated(folds, 5))
    for name, found in ((".632+", plus), ("cross-validation", folded)):
        show(f"{name}, {size} per class, AUC {np.mean(truth):.2f}", found, np.array(truth))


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


for size, shift in ((25, 0.0), (25, 0.5), (100, 0.3), (100, 0.7)):
    procedures(size, shift)
for design in ((50, 50, 0.8), (100, 100, 0.9), (25, 100, 0.95)):
    readers(*design)
