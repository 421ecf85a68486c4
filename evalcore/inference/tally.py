"""The weighted totals from which every metric is computed."""

from typing import NamedTuple

from evalcore.inference.arrays import Floats


class Tally(NamedTuple):
    """Totals of one classifier at one threshold, with one element per vector of weights.

    The point estimate, bootstrap replicates and jackknife replicates differ only in their
    weights, so a function of a tally serves all three. Without a threshold, every row is called
    positive.
    """

    negatives: Floats
    positives: Floats
    #: Pairs of a positive and a negative in the right and in the wrong order; ties split evenly.
    concordant: Floats
    discordant: Floats
    #: The sum over positives of 1 - precision at their score.
    imprecision: Floats
    fp: Floats
    tp: Floats

    @property
    def fn(self) -> Floats:
        return self.positives - self.tp

    @property
    def tn(self) -> Floats:
        return self.negatives - self.fp
