"""How easily a model fits noise.

Cover TM. Geometrical and statistical properties of systems of linear inequalities with applications
in pattern recognition. IEEE Transactions on Electronic Computers 1965;EC-14:326–334.
"""

from scipy.special import betainc


def separable_share(cases: int, dimensions: int) -> float:
    """The share of all labellings of points in general position that a hyperplane separates.

    It is 2^(1-N) times the sum of C(N-1, k) for k from 0 to d: a binomial distribution function.
    """
    if cases <= dimensions + 1:
        return 1.0
    return float(betainc(cases - 1 - dimensions, dimensions + 1, 0.5))
