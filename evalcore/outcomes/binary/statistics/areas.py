"""Partial areas under the ROC curve, and average precision.

McClish 1989, Medical Decision Making 9:190.

Each is a function of a curve that gives its value and, for every segment, the placements of a
positive and of a negative there. The same function serves the sample's curve and model curves.
"""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import lru_cache, partial

import numpy as np
from scipy import special

from evalcore.inference.arrays import Floats
from evalcore.inference.estimate import Inference, Unseen, critical_value
from evalcore.inference.last_result import kept
from evalcore.inference.score_intervals import wilson
from evalcore.outcomes.binary.statistics.binary_sample import NONE_UNSEEN
from evalcore.outcomes.binary.statistics.curves import thinned
from evalcore.outcomes.binary.statistics.envelope import Model, Placed
from evalcore.outcomes.binary.statistics.points import turned
from evalcore.outcomes.binary.statistics.ranking import Ranking, with_rows
from evalcore.outcomes.binary.statistics.sweep import Tally

Curve = tuple[Floats, Floats]
Functional = Callable[[Floats, Floats], tuple[Floats, Floats, Floats]]


#: The share of the critical value at which false-positive rates are raised. Set by simulation.
_RAISED = 0.8


def precision_of_tally(tally: Tally) -> Floats:
    return np.where(tally.negatives > 0, 1 - tally.imprecision / tally.positives, np.nan)


def average_precision(ranking: Ranking, prevalence: float | None = None) -> Inference:
    """The mean over positives of the precision at their score."""
    curve, sample = ranking.rates(), ranking.sample
    share = prevalence or sample.positives.weight / sample.everyone.weight
    own = prevalence is None
    value, positive, negative = _precision(*curve, prevalence=share)
    placed = Placed(sample, _unit(value), ranking.to_rows(positive, negative), prevalent=own)

    def figure(fpr: Floats, tpr: Floats, unseen: Unseen) -> Floats:
        more_negatives, more_positives = unseen.weights
        positives = sample.positives.weight + more_positives
        grown = positives / (positives + sample.negatives.weight + more_negatives)
        return _precision(fpr, tpr, prevalence=prevalence or grown)[0]

    model = _precision_model(min(max(share, 1e-7), 1 - 1e-7), own)
    area = placed.envelope(model, _with_unseen(ranking, placed.estimate, figure))
    return _with_top_negatives(area, placed, curve, share)


def _with_top_negatives(
    area: Inference, placed: Placed, curve: Curve, prevalence: float
) -> Inference:
    """Allow, in the lower limit, for the top few negatives having been missed.

    Each can outweigh many positives, so that the figure is far from linear in them. The limit
    shrinks as the figure would with half a negative more at the top. It is also at most the figure
    with every false-positive rate raised toward its Wilson limit.
    """
    limits, (positives, size), df = area.limits, placed.sizes, placed.df
    if not (limits and area.estimate):
        return area
    keep = thinned(*curve)
    fpr, tpr = curve[0][keep], np.append(0, curve[1][keep])

    def figure(raised: Floats) -> float:
        return float(_precision(np.append(0, raised), tpr, prevalence=prevalence)[0])

    offset = area.estimate - figure(fpr)
    shrink = min((figure((fpr * size + 0.5) / (size + 0.5)) + offset) / area.estimate, 1)
    # How many positives one negative outweighs. At 1 or fewer, no single negative matters much.
    outweighs = (1 - prevalence) / prevalence * positives / size

    def lowered(alpha: float) -> tuple[float, float]:
        lower, upper = limits(alpha)
        lower *= shrink
        if outweighs > 1:
            z = (1 - 1 / outweighs) * _RAISED * critical_value(alpha, df)
            lower = min(lower, figure(wilson(fpr, size, z)) + offset)
        return max(lower, 0.0), upper

    return replace(area, limits=lowered)


def _precision(fpr: Floats, tpr: Floats, *, prevalence: float) -> tuple[Floats, Floats, Floats]:
    tp, fp = tpr[..., 1:] * prevalence, fpr[..., 1:] * (1 - prevalence)
    called, steps = np.maximum(tp + fp, 1e-100), np.diff(tpr)
    wrong = fp / called

    def later(values: Floats) -> Floats:
        return np.cumsum(values[..., ::-1], axis=-1)[..., ::-1]

    missed = (steps * wrong).sum(axis=-1, keepdims=True)
    steps /= called
    return (
        1 - missed[..., 0],
        missed - wrong + prevalence * later(steps * wrong),
        (prevalence - 1) * later(steps * (1 - wrong)),
    )


def partial_area(
    ranking: Ranking,
    specificity: Sequence[float] | None = None,
    sensitivity: Sequence[float] | None = None,
) -> Inference:
    """The area over a range of specificity, or beside a range of sensitivity."""
    low, high = _range(specificity, sensitivity)
    return _mean_rate(ranking, low, high, specificity is None).scaled(high - low)


@kept
def _mean_rate(ranking: Ranking, low: float, high: float, swap: bool) -> Inference:
    curve = turned(*ranking.rates()) if swap else ranking.rates()
    value, positive, negative = _mean_height(*curve, low=low, high=high)
    if swap:
        positive, negative = negative[::-1], positive[::-1]
    placed = Placed(ranking.sample, _unit(value), ranking.to_rows(positive, negative))
    model = _height_model(low, high)

    def figure(fpr: Floats, tpr: Floats, _: Unseen) -> Floats:
        return _mean_height(*(turned(fpr, tpr) if swap else (fpr, tpr)), low=low, high=high)[0]

    return placed.envelope(
        (lambda t, m, n: model(t, n, m)) if swap else model,
        _with_unseen(ranking, placed.estimate, figure),
    )


def _with_unseen(
    ranking: Ranking, value: float, figure: Callable[[Floats, Floats, Unseen], Floats]
) -> Callable[[Unseen], float]:
    """The change is read off the thinned curve, so that its cost does not grow with the rows."""
    (fpr, tpr), sample = ranking.rates(), ranking.sample
    keep = thinned(fpr, tpr)
    fpr, tpr = fpr[keep], tpr[keep]
    offset = value - float(figure(fpr, tpr, NONE_UNSEEN))
    return lambda unseen: offset + float(figure(*with_rows(fpr, tpr, sample, unseen), unseen))


def mcclish(
    ranking: Ranking,
    specificity: Sequence[float] | None = None,
    sensitivity: Sequence[float] | None = None,
) -> Inference:
    """The partial area, scaled so that guessing gives 0.5 and a perfect ranking 1."""
    low, high = _range(specificity, sensitivity)
    room = high - low - (high**2 - low**2) / 2
    width = high - low
    area = partial_area(ranking, specificity, sensitivity)
    return area.scaled(1, -width).scaled(1 / (2 * room), 1)


def _range(*ranges: Sequence[float] | None) -> tuple[float, float]:
    [(first, last)] = (ends for ends in ranges if ends)
    return round(1 - last, 15), round(1 - first, 15)


def _mean_height(
    fpr: Floats, tpr: Floats, *, low: float, high: float
) -> tuple[Floats, Floats, Floats]:
    """The curve's mean height between two false-positive rates."""
    start, across, up = fpr[..., :-1], np.diff(fpr), np.diff(tpr)

    def before(edge: float) -> Floats:
        """The share of each segment that lies to the left of an edge."""
        return np.clip((edge - start) / np.maximum(across, 1e-200), 0, 1)

    enters, leaves = before(low), before(high)
    inside, middle = leaves - enters, (enters + leaves) / 2
    bottom, top = ((up * share).sum(axis=-1, keepdims=True) for share in (enters, leaves))
    width = high - low
    positive = enters + inside * (high - start - across * middle) / width
    negative = enters * bottom + inside * (tpr[..., :-1] + up * middle) + (1 - leaves) * top
    return 1 - (up * (1 - positive)).sum(axis=-1), positive, negative / width


def _unit(value: Floats) -> float:
    return min(max(float(value), 0.0), 1.0) if float(value) > 1e-14 else 0.0


@lru_cache(64)
def _precision_model(prevalence: float, own: bool) -> Model:
    return _model(partial(_precision, prevalence=prevalence), centred=not own)


@lru_cache(64)
def _height_model(low: float, high: float) -> Model:
    return _model(partial(_mean_height, low=low, high=high), centred=True)


@lru_cache(1)
def _families() -> list[Curve]:
    """Binormal curves from poor to nearly perfect, with three SDs of the positives' scores."""
    families, along, ends = [], np.linspace(1, 0, 120), np.full((25, 1), np.inf)
    for sd in (0.5, 1, 2):
        shift = np.linspace(-2, 6, 25)[:, None] * np.sqrt((1 + sd * sd) / 2)
        reach = 4.5 * max(sd, 1) * (2 * along - 1)
        cuts = reach + along * np.maximum(shift, 0) + (1 - along) * np.minimum(shift, 0)
        cuts = np.hstack([ends, cuts, -ends])
        families.append((special.ndtr(-cuts), special.ndtr((shift - cuts) / sd)))
    return families


def _model(functional: Functional, *, centred: bool) -> Model:
    """The mean over the families of the variance on the curve whose figure is t."""
    tables = []
    for fpr, tpr in _families():
        values, *placements = functional(fpr, tpr)
        usable = (values > 1e-9) & (values < 1 - 1e-9)
        parts = []
        for rates, each in zip((tpr, fpr), placements, strict=True):
            mass = np.diff(rates)
            each = each - centred * (mass * each).sum(axis=-1, keepdims=True)
            parts.append((mass * each**2).sum(axis=-1)[usable] / (values * (1 - values))[usable])
        tables.append((values[usable], *parts))

    grid = np.sort(np.concatenate([table[0] for table in tables]))
    positive, negative = (
        np.mean([np.interp(grid, table[0], table[side]) for table in tables], axis=0)
        for side in (1, 2)
    )
    return lambda t, m, n: float(np.interp(t, grid, positive / m + negative / n))
