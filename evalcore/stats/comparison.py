"""Comparing the AUCs of classifiers on the same cases.

DeLong, DeLong and Clarke-Pearson 1988, Biometrics 44:837; Zou and Donner 2008, Statistics in
Medicine 27:1693; Holm 1979, Scandinavian Journal of Statistics 6:65.
"""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from scipy import optimize, special

from evalcore.stats.auc import AucModel, noise, wald_interval
from evalcore.stats.estimate import ONE_SUBJECT, Estimate

_SMALLEST_P = 1e-300


def difference_interval(first: AucModel, second: AucModel, method: str, alpha: float) -> Estimate:
    """The first AUC minus the second, with a two-sided p-value that agrees with the interval."""
    difference = first.estimate - second.estimate
    errors = first.residuals - second.residuals
    variance = errors.covariance(errors) if errors.estimable else 0.0
    se = math.sqrt(variance) if variance > _noise([first, second]) else None
    if method == "mover":
        return replace(_mover(first, second, alpha), se=se)
    result = wald_interval(difference, se, errors, method, alpha, least=-1)
    return replace(result, p=float(2 * special.ndtr(-abs(difference) / se)) if se else None)


def _noise(models: Sequence[AucModel]) -> float:
    return noise(sum((model.se or 0.0) ** 2 for model in models))


def _mover(first: AucModel, second: AucModel, alpha: float) -> Estimate:
    """Combine the distances from each AUC to its envelope limits, allowing for correlation."""
    difference = first.estimate - second.estimate
    result = Estimate(estimate=difference, method="mover")
    if first.df < 1:
        return replace(result, note=ONE_SUBJECT)
    r = 0.0
    if first.se and second.se:
        r = first.residuals.covariance(second.residuals) / (first.se * second.se)
        r = max(-1.0, min(r, 1.0))

    def reaches(alpha: float) -> tuple[float, float]:
        """How far the interval extends below the difference, and above it."""
        (l1, u1), (l2, u2) = first.envelope(alpha), second.envelope(alpha)
        below, above = (
            math.sqrt((a - b) ** 2 + 2 * (1 - r) * abs(a * b))
            for a, b in (
                (first.estimate - l1, u2 - second.estimate),
                (u1 - first.estimate, second.estimate - l2),
            )
        )
        return below, above

    def clearance(log_alpha: float) -> float:
        return abs(difference) - reaches(math.exp(log_alpha))[difference < 0]

    below, above = reaches(alpha)
    if below + above < 1e-7 * ((first.se or 0) + (second.se or 0)):
        return replace(result, note="No interval: the estimated variance is 0.")
    # Searching on one side of alpha guarantees that p < alpha exactly when 0 is left out.
    low, high = math.log(alpha), math.log1p(-1e-9)
    if clearance(low) > 0:
        low, high = math.log(_SMALLEST_P), low
    if clearance(high) <= 0:
        p = 1.0
    elif clearance(low) > 0:
        p = _SMALLEST_P
    else:
        p = math.exp(optimize.brentq(clearance, low, high, xtol=1e-12, maxiter=500))
    return replace(
        result, lower=max(difference - below, -1.0), upper=min(difference + above, 1.0), p=p
    )


def all_equal(models: Sequence[AucModel]) -> tuple[Estimate, int | None]:
    """DeLong's Wald statistic for equal AUCs, with its p-value, and its degrees of freedom.

    With subjects the statistic is referred to Hotelling's T-squared, since chi-square rejects too
    often when they are few. Classifiers that rank alike take away a degree of freedom.
    """
    first = models[0]
    result = Estimate(method=first.wald_method)
    if not first.residuals.estimable:
        return replace(result, note="Not estimable: it needs two subjects in each class."), None
    contrasts = [model.residuals - first.residuals for model in models[1:]]
    differences = np.array([model.estimate - first.estimate for model in models[1:]])
    variances, axes = np.linalg.eigh([[a.covariance(b) for b in contrasts] for a in contrasts])
    along = (axes.T * differences).sum(axis=1)
    varies = variances > _noise(models)
    df = int(varies.sum())
    if df == 0 or df > first.df or np.abs(along[~varies]).max(initial=0) > 1e-9:
        return replace(result, note="Not estimable: a difference has a variance of 0."), None
    statistic = float((along[varies] ** 2 / variances[varies]).sum())
    if math.isinf(first.df):
        p = special.chdtrc(df, statistic)
    else:
        residual_df = first.df - df + 1
        p = special.fdtrc(df, residual_df, statistic * residual_df / (df * first.df))
    return replace(result, estimate=statistic, p=float(p)), df


def holm(p_values: Sequence[float]) -> list[float]:
    """Holm's step-down adjustment, in the order given."""
    p = np.asarray(p_values, float)
    order = np.argsort(p, kind="stable")
    adjusted = np.empty(len(p))
    adjusted[order] = np.maximum.accumulate(p[order] * np.arange(len(p), 0, -1))
    return np.minimum(adjusted, 1).tolist()
