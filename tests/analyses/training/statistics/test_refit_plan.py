"""Which cases each refit is given."""

import numpy as np
import pytest

from evalcore.analyses.training.statistics.refit_plan import Planner


def test_each_round_of_disjoint_parts_holds_every_subject_once():
    positive = np.arange(30) < 9
    counts = np.array([each.counts for each in Planner(positive, 1).disjoint(16)])
    for rounds in (counts[:8].reshape(4, 2, -1), counts[8:].reshape(2, 4, -1)):
        assert (rounds.sum(1) == 1).all()
        assert np.ptp(rounds[..., positive].sum(2)) == 1


def test_ten_choose_five_gives_every_subset():
    refits = list(Planner(np.arange(10) < 5, 1).jackknife(5, 252))
    assert len({tuple(each.counts) for each in refits}) == len(refits) == 252


@pytest.mark.parametrize("seed", range(5))
def test_plans_keep_their_promises(seed):
    random = np.random.default_rng(seed)
    positive = random.permutation(np.arange(random.integers(30, 70)) < random.integers(8, 20))
    planner = Planner(positive, seed)
    for refit in planner.bootstrap(5):
        assert [refit.counts[c].sum() for c in (positive, ~positive)] == [
            positive.sum(),
            (~positive).sum(),
        ]
    folds = np.array([1 - each.counts for each in planner.cross_validation(5, 3)])
    assert (folds.reshape(3, 5, -1).sum(1) == 1).all()
    assert np.ptp(folds[:, positive].sum(1)) <= 1
    assert np.ptp(sum(each.counts for each in planner.jackknife(4, 40))) == 0
    halves = np.array([each.counts for each in planner.learning_curve([0.5], 4)])
    assert len(np.unique(halves, axis=0)) == 4 and (halves.sum(0) == 2).all()
