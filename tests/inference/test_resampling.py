"""The compiled draw and sweep."""

import numpy as np
import pytest
from pytest import approx
from scipy import stats
from sklearn import metrics

from evalcore.inference.arrays import canonical_order, stable_order
from evalcore.inference.batches import Batch
from evalcore.inference.bootstrap import acceleration
from evalcore.inference.kernel import LANES, poisson_table
from evalcore.inference.resampling import Resampler
from evalcore.outcomes.binary.metrics import METRICS
from evalcore.outcomes.binary.statistics.binary_sample import BinarySample
from evalcore.outcomes.binary.statistics.curves import roc_band
from evalcore.outcomes.binary.statistics.ranking import Ranking


def draws(sample, blocks, stratified=False, seed=1):
    """Each row's count in each replicate."""
    resampler = Resampler(sample, stratified=stratified, replicates=blocks * LANES, seed=seed)
    counts = np.empty((blocks, sample.everyone.subjects, LANES), np.uint8)
    resampler.draw(0, counts)
    return np.hstack(counts)[resampler.slots].astype(int)


@pytest.mark.parametrize("size", [2, 10, 26, 40, 300, 20_000])
def test_counts_are_multinomial(size):
    counts = draws(BinarySample(np.ones(size, bool)), blocks=max(200_000 // size, 4))
    assert (counts.sum(axis=0) == size).all()
    expected = stats.binom.pmf(np.arange(16), size, 1 / size) * counts.size
    observed = np.bincount(counts.ravel(), minlength=16)
    assert (np.abs(observed - expected) <= 4.5 * np.sqrt(expected) + 1).all()
    # Every row is as likely as any other, and sums over rows vary as a multinomial's do.
    assert stats.chisquare(counts.sum(axis=1)).pvalue > 1e-4
    half = counts[: size // 2].sum(axis=0)
    assert half.var() == approx(size / 4, rel=4.5 * np.sqrt(2 / len(half)))


def test_replicates_are_independent_across_lanes_blocks_and_seeds():
    sample = BinarySample(np.ones(20_000, bool))
    counts = np.hstack([draws(sample, 2, seed=seed) for seed in (1, 2)])
    correlations = np.corrcoef(counts.T)[np.triu_indices(counts.shape[1], 1)]
    assert np.abs(correlations).max() < 5.5 / np.sqrt(20_000)


def test_whole_subjects_are_drawn_within_class():
    subject = np.repeat(np.arange(50), 2)
    counts = draws(BinarySample(np.arange(100) % 10 == 0, subject=subject), 3, stratified=True)
    assert (counts[0::2] == counts[1::2]).all()
    assert (counts[0::10].sum(axis=0) == 10).all()
    assert (counts.sum(axis=0) == 100).all()


@pytest.mark.parametrize("seed", range(4))
def test_each_replicate_is_scikit_learns_figure_for_its_weights(seed):
    random = np.random.default_rng(seed)
    truth, weight = random.random(90) < 0.4, random.lognormal(size=90)
    sample = BinarySample(truth, weight, random.permutation(90) // 3)
    score = (random.normal(size=90) + truth).round(seed)
    ranking = Ranking(sample, score, [0.5, -9, 9])
    resampler = Resampler(sample, stratified=False, replicates=70, seed=1)
    sweeps = [ranking.sweep(resampler.slots, precision=precision) for precision in (True, False)]
    precise, quick = resampler.run(sweeps, jackknife=False)
    counts = draws(sample, 2)
    for replicate in (0, 63, 64, 69):
        weights = {"sample_weight": weight * counts[:, replicate]}
        for name, swept, expected in (
            ("auc", quick, metrics.roc_auc_score(truth, score, **weights)),
            (
                "average_precision",
                precise,
                metrics.average_precision_score(truth, score, **weights),
            ),
            ("ppv", quick, metrics.precision_score(truth, score >= 0.5, **weights)),
        ):
            assert METRICS[name].of_tally(ranking.tally(swept, 0.5))[replicate] == approx(
                expected, abs=1e-12
            )


@pytest.mark.parametrize(("size", "tolerance"), [(60, 1e-12), (1500, 0.015)])
def test_acceleration_is_that_of_the_full_jackknife(size, tolerance):
    random = np.random.default_rng(0)
    truth = np.arange(size) < 25
    score = random.normal(size=size) + 1.5 * truth
    sample = BinarySample(truth)
    ranking, resampler = (
        Ranking(sample, score),
        Resampler(sample, stratified=False, replicates=0, seed=1),
    )
    [swept] = resampler.run([ranking.sweep(resampler.slots, precision=False)], jackknife=True)
    found = acceleration(METRICS["auc"].of_tally(ranking.tally(swept)), resampler.jackknife_strata)
    full = [metrics.roc_auc_score(np.delete(truth, i), np.delete(score, i)) for i in range(size)]
    assert found == approx(-stats.skew(full) / (6 * np.sqrt(size)), abs=tolerance)


@pytest.mark.parametrize("seed", range(5))
def test_canonical_order_sorts_as_lexsort_does(seed):
    keys = np.random.default_rng(seed).integers(0, 2 + seed**3, (4, 200))
    assert (keys[:, canonical_order(keys)] == keys[:, np.lexsort(keys[::-1])]).all()


def test_the_roc_band_covers_the_true_curve():
    random, truth, grid = np.random.default_rng(0), np.arange(300) < 100, np.array([0.05, 0.3])
    true = stats.norm.cdf(1.2 + stats.norm.ppf(grid))
    covered = []
    for _ in range(1000):
        ranking = Ranking(BinarySample(truth), random.normal(size=300) + 1.2 * truth)
        lower, upper = roc_band(ranking, 0.05, grid)
        covered.append((lower <= true) & (true <= upper))
    assert all(0.935 < share < 0.99 for share in np.mean(covered, axis=0))


@pytest.mark.parametrize("size", [2, 13, 100, 10**7])
def test_the_table_of_counts_is_poisson(size):
    cuts, rest = poisson_table(size)
    values = np.diff(rest, prepend=0)
    values[:8] += np.diff(cuts.astype(int), prepend=-1)
    mean = (values * np.arange(20)).sum() / 2**16
    assert mean < 1
    assert values / 2**16 == approx(stats.poisson.pmf(np.arange(20), mean), rel=1e-9, abs=1e-15)


def test_rare_high_counts_are_drawn_as_often_as_they_should_be():
    counts = draws(BinarySample(np.ones(20_000, bool)), blocks=8)
    for least in (7, 8):
        expected = stats.binom.sf(least - 1, 20_000, 1 / 20_000) * counts.size
        assert (counts >= least).sum() == approx(expected, abs=4 * np.sqrt(expected))


@pytest.mark.parametrize("digits", [0, 2, 12])
def test_ties_keep_their_order(digits):
    key = np.random.default_rng(digits).normal(size=5000).round(digits)
    key[::97] = np.inf
    order, starts = stable_order(key)
    assert (order == np.argsort(key, kind="stable")).all()
    assert (key[order][starts] == np.unique(key)).all()


def test_batches_of_replicates_make_the_whole_bootstrap():
    sample = BinarySample(np.arange(50) < 20)
    design = {"stratified": True, "replicates": 300, "seed": 3}
    whole = Resampler(sample, **design)
    sweeps = [Ranking(sample, np.arange(50.0) % 7).sweep(whole.slots, precision=True)]
    for jobs in range(1, 6):
        batches = (Batch(sample, **design, number=n, jobs=jobs) for n in range(jobs))
        parts = [each.run(sweeps, jackknife=False)[0] for each in batches]
        assert np.array_equal(np.hstack(parts), whole.run(sweeps, jackknife=False)[0])
