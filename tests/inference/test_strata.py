"""Samples, draws and guards serve an outcome with any number of strata."""

from dataclasses import replace

import numpy as np
from pytest import approx
from scipy import stats

from evalcore.inference.kernel import LANES
from evalcore.inference.resampling import Resampler
from evalcore.inference.sample import Sample
from evalcore.inference.score_intervals import proportion
from evalcore.inference.unseen import guarded


class StratumCounts:
    """A sweep that counts the rows of each stratum."""

    def __init__(self, sample, slots):
        self.totals, self.slots = sample.stratum_count, [slots[each.rows] for each in sample.strata]

    def __call__(self, counts):
        return np.array([counts[:, slots].sum(1).ravel() for slots in self.slots], float)


def counted(sample, *, stratified):
    resampler = Resampler(sample, stratified=stratified, replicates=20 * LANES, seed=1)
    sweep = StratumCounts(sample, resampler.slots)
    return resampler.run([sweep], jackknife=False)[0]


def test_each_stratum_keeps_its_size_only_in_a_stratified_draw():
    sizes = np.array([30, 0, 50, 20, 100])
    stratum = np.random.default_rng(1).permutation(np.repeat(np.arange(5), sizes))
    sample = Sample(stratum, stratum_count=5)
    assert (sizes == counted(sample, stratified=True).T).all()
    assert counted(sample, stratified=False).var(1) == approx(sizes * (1 - sizes / 200), rel=0.15)


def test_strata_are_drawn_independently_and_from_any_block_on():
    sample = Sample(np.repeat(np.arange(3), 40), stratum_count=3)
    resampler = Resampler(sample, stratified=True, replicates=20 * LANES, seed=1)
    whole, later = (np.empty((blocks, 120, LANES), np.uint8) for blocks in (20, 5))
    resampler.draw(0, whole)
    resampler.draw(15, later)
    assert (whole[15:] == later).all()
    assert len({each.tobytes() for block in whole for each in np.split(block, 3)}) == 60


def test_a_subject_is_in_the_last_stratum_of_its_rows():
    subject = np.array([0, 0, 1, 1, 2, 3])
    sample = Sample(np.array([2, 0, 0, 1, 0, 2]), subject=subject, stratum_count=3)
    assert sample.stratum_of_subjects().tolist() == [2, 1, 0, 2]
    assert [each.count for each in sample.take(np.array([1, 3])).strata] == [1, 1, 0]


def test_an_unseen_row_is_as_heavy_as_its_stratum_allows():
    stratum = np.repeat(np.arange(3), 80)
    for by_stratum, heaviest in ((True, 1), (False, 4)):
        sample = Sample(stratum, np.array([4.0, 2, 1])[stratum], None, by_stratum, stratum_count=3)
        last = sample.strata[2]

        def with_unseen(unseen, seen=last.weight):
            return (seen + unseen.weights[2] * unseen.right) / (seen + unseen.weights[2])

        perfect = proportion(1.0, last.rows, last)
        perfect = replace(perfect, limits=lambda _: (1, 1), with_unseen=with_unseen)
        missed = heaviest * stats.gamma.isf(0.025, 0.8)
        # The closed form approximates the gamma distribution.
        assert guarded(perfect, sample).limits(0.05) == approx((80 / (80 + missed), 1), abs=0.005)
