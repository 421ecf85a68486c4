"""The convex hull of ROC curves, and where two curves cross.

Provost and Fawcett 2001, Machine Learning 42:203.
"""

import numpy as np

from evalcore.inference.arrays import Floats, Ints
from evalcore.outcomes.binary.statistics.points import SAME_RATE

Curve = tuple[Floats, Floats]


def hull(fpr: Floats, tpr: Floats) -> Ints:
    """The points on the upper hull, from (0, 0) to (1, 1), both of which must be among them."""
    travelled = fpr + tpr
    first, last = int(travelled.argmin()), int(travelled.argmax())
    found, stretches = [first, last], [(first, last, np.arange(len(fpr)))]
    while stretches:
        a, b, among = stretches.pop()
        across, up = fpr[b] - fpr[a], tpr[b] - tpr[a]
        heights = ((tpr[among] - tpr[a]) * across - (fpr[among] - fpr[a]) * up) / (across + up)
        above = heights > SAME_RATE
        if above.any():
            # Of points equally far out, one at an end of their line is a corner.
            farthest = among[heights >= heights.max() - SAME_RATE / 2]
            top = int(farthest[travelled[farthest].argmin()])
            among, before = among[above], travelled[among[above]] < travelled[top]
            found.append(top)
            stretches += [(a, top, among[before]), (top, b, among[~before])]
    return np.array(sorted(found, key=travelled.__getitem__))


def mixture(fpr: Floats, tpr: Floats, target: float) -> tuple[int, float, float]:
    """How to reach a false-positive rate on a hull, given by its vertices.

    Returns a vertex, the chance with which to use the next one instead, and the sensitivity.
    """
    vertex = min(int(np.searchsorted(fpr, target + SAME_RATE)) - 1, len(fpr) - 2)
    gap = target - fpr[vertex]
    chance = float(gap / (fpr[vertex + 1] - fpr[vertex])) if gap > SAME_RATE else 0.0
    return vertex, chance, float(tpr[vertex] + chance * (tpr[vertex + 1] - tpr[vertex]))


def crossings(first: Curve, second: Curve) -> tuple[int, Floats, Floats]:
    """Which curve leads first (1, -1, or 0 if they are the same), and where the lead changes.

    Against FPR + TPR a curve has no vertical stretch. Where the curves run together before the
    lead changes, the crossing is where they part.
    """
    along = np.union1d(first[0] + first[1], second[0] + second[1])
    one, other = (np.interp(along, x + y, y) for x, y in (first, second))
    gap = np.where(np.abs(one - other) > SAME_RATE, one - other, 0)
    apart = np.flatnonzero(gap)
    after = apart[1:][np.diff(gap[apart] > 0)]
    share = gap[after - 1] / (gap[after - 1] - gap[after])
    place, tpr = (v[after - 1] + share * (v[after] - v[after - 1]) for v in (along, one))
    return int(np.sign(gap[apart[0]])) if len(apart) else 0, np.clip(place - tpr, 0, 1), tpr
