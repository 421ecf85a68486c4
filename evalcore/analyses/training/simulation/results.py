"""The results of `evalcore simulate`: each experiment's settings, and what it gave."""

from typing import Any

import numpy as np

from evalcore.analyses.training.simulation import experiments
from evalcore.analyses.training.simulation.experiments import DESIGNS, Random
from evalcore.hygiene.capacity import separable_share
from evalcore.inference.arrays import Floats
from evalcore.outcomes.binary.statistics import auc

Json = dict[str, Any]

FORMAT = 1
FEATURES, USEFUL, SHIFT, PER_CLASS = 300, 30, 0.25, 50
#: The experiments without feature selection have this many features, all with this shift.
FEW_FEATURES, LARGER_SHIFT = 10, 0.5
SIZES = (10, 20, 40, 80, 160)
_FEW = np.full(FEW_FEATURES, LARGER_SHIFT)
_GRID = np.linspace(0, 1, 51)
_EDGES = np.linspace(0.2, 1, 41)


def simulate(count: int, seed: int) -> Json:
    """`count` experiments of each kind, unless a part says how many it made."""
    parts = (designs, cover, errors, learning_curve, variance)
    return {"format": FORMAT, "simulated": True, "experiments": count, "seed": seed} | {
        part.__name__: part(np.random.default_rng([seed, number]), count)
        for number, part in enumerate(parts)
    }


def _mean(values: Any) -> Json:
    """A mean over experiments, its Monte Carlo standard error, and the experiments' spread."""
    sd = float(np.std(values, ddof=1))
    return {"mean": float(np.mean(values)), "se": sd / len(values) ** 0.5, "sd": sd}


def designs(random: Random, count: int) -> Json:
    shift = np.where(np.arange(FEATURES) < USEFUL, SHIFT, 0.0)
    areas, curves = np.empty((2, len(DESIGNS), count)), np.zeros((len(DESIGNS), len(_GRID)))
    chosen = np.empty((count, USEFUL), int)
    for number in range(count):
        cases = experiments.draw(random, 2 * PER_CLASS, 0 * shift)
        noise, _ = experiments.four_designs(cases, USEFUL)
        cases[0] += shift
        signal, chosen[number] = experiments.four_designs(cases, USEFUL)
        areas[..., number] = [list(map(auc.estimate_of, each)) for each in (signal, noise)]
        # Halfway between steps, so that a rate's rounding cannot move a point.
        curves += [np.interp(_GRID + 1e-9, *ranking.rates()) for ranking in signal]
    return {
        **{"features": FEATURES, "useful": USEFUL, "shift": SHIFT, "per_class": PER_CLASS},
        "ideal_auc": experiments.ideal_auc(shift),
        "edges": _EDGES.tolist(),
        "fpr": _GRID.tolist(),
        "designs": [
            {
                "design": name,
                "auc": _mean(areas[0, at]),
                "auc_on_noise": _mean(areas[1, at]),
                "histogram": np.histogram(areas[0, at].clip(_EDGES[0]), _EDGES)[0].tolist(),
                "tpr": (curves[at] / count).tolist(),
            }
            for at, name in enumerate(DESIGNS)
        ],
        "times_selected": np.bincount(chosen.ravel(), minlength=FEATURES).tolist(),
        "useful_selected": _mean((chosen < USEFUL).sum(1)),
        "useful_histogram": np.bincount((chosen < USEFUL).sum(1), minlength=USEFUL + 1).tolist(),
    }


def cover(random: Random, count: int) -> Json:
    trials, d = max(count // 3, 10), 5

    def tried(cases: int) -> Json:
        found = [
            experiments.separable(random.standard_normal((cases, d)), random.random(cases) < 0.5)
            for _ in range(trials)
        ]
        exact = separable_share(cases, d)
        return {"cases": cases, "x": cases / (2 * d + 2), "exact": exact, **_mean(found)}

    def curve(features: int) -> Json:
        cases = range(1, 5 * (features + 1) + 1)
        x = [n / (2 * features + 2) for n in cases]
        return {
            "features": features,
            "x": x,
            "share": [separable_share(n, features) for n in cases],
        }

    return {
        "curves": [curve(features) for features in (1, 5, 25, 125)],
        "features": d,
        "trials": trials,
        "tried": [tried(cases) for cases in (6, 9, 12, 15, 18, 24)],
    }


def errors(random: Random, count: int) -> Json:
    shift, replicates, repeated = np.array([1.5]), 256, 4 * count

    def at(size: int) -> Json:
        rankings = [
            experiments.ranked(experiments.draw(random, size, shift), shift)
            for _ in range(repeated)
        ]
        first = enumerate(rankings[:count])
        found = np.array([experiments.standard_errors(r, replicates, n) for n, r in first])
        return {
            "per_class": size,
            "truth": _mean(list(map(auc.estimate_of, rankings)))["sd"],
            # Variances are what the two methods estimate, so those are averaged.
            **dict(zip(("jackknife", "bootstrap"), _root_mean_square(found), strict=True)),
        }

    settings = {"replicates": replicates, "repeated": repeated}
    return {"auc": experiments.ideal_auc(shift), **settings, "sizes": list(map(at, SIZES))}


def _root_mean_square(values: Floats) -> list[float]:
    return np.sqrt(np.square(values).mean(0)).tolist()


def learning_curve(random: Random, count: int) -> Json:
    names = ("true", "resubstitution", "jackknife", "fukunaga_hayes")

    def at(size: int) -> Json:
        found = np.array([experiments.learning(random, size, _FEW) for _ in range(count)])
        return {"per_class": size, **dict(zip(names, map(_mean, found.T), strict=True))}

    settings = {"features": FEW_FEATURES, "shift": LARGER_SHIFT}
    return {**settings, "ideal_auc": experiments.ideal_auc(_FEW), "sizes": list(map(at, SIZES))}


def variance(random: Random, count: int) -> Json:
    size, models = 40, 20
    truth = experiments.true_variance_parts(random, size, _FEW)
    found = [experiments.variance_parts(random, size, _FEW, models) for _ in range(count)]
    parts = [
        {
            "part": part,
            "truth": exact,
            "independent": _mean([getattr(each[0], part) / exact for each in found]),
            "bootstrap": _mean([getattr(each[1], part) / exact for each in found]),
            "disjoint": _mean([each[2] / exact for each in found]) if part == "training" else None,
        }
        for part, exact in zip(("training", "test"), truth, strict=True)
    ]
    return {"per_class": size, "models": models, "parts": parts}
