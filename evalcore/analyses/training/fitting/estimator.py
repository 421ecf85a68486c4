"""Fitting an estimator in the style of scikit-learn, and asking it for scores and features."""

import json
import random
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any

import numpy as np
import pandas as pd

from evalcore.errors import listed
from evalcore.inference.arrays import Bools, Floats

_SCORERS = {
    "probability": ("predict_proba",),
    "logit": ("decision_function",),
    "score": ("predict_proba", "decision_function", "predict"),
}


def seed_globally(seed: int) -> None:
    random.seed(seed)
    np.random.seed(seed)  # noqa: NPY002


def fitted(
    make: Callable[[], Any], features: pd.DataFrame, truth: Bools, weight: Floats | None, seed: int
) -> Any:
    """A new estimator, with every source of randomness that was left open fixed by the seed."""
    seed_globally(seed)
    model = _fresh(make())
    if hasattr(model, "get_params"):
        unset = (name for name, value in model.get_params().items() if value is None)
        if seeds := {name: seed for name in unset if name.split("__")[-1] == "random_state"}:
            model.set_params(**seeds)
    model.fit(features, truth.astype(int), **({} if weight is None else {"sample_weight": weight}))
    return model


def _fresh(model: Any) -> Any:
    """A trainer may return one object every time, or one that was fitted on who knows what."""
    if not hasattr(model, "__sklearn_clone__"):
        return model
    clone = model.__sklearn_clone__()
    kept = _settings(clone)
    if lost := [name for name, value in _settings(model).items() if kept.get(name) != value]:
        raise TypeError(f"cloning loses {listed(lost)}. Make each a named argument of __init__")
    return clone


def _settings(model: Any) -> dict[str, str]:
    """The public attributes that hold plain values, of an estimator and those within it."""
    found = {}
    for place, part in {"": model, **getattr(model, "get_params", dict)()}.items():
        for name, value in vars(part).items() if hasattr(part, "__sklearn_clone__") else ():
            if name == name.strip("_"):
                with suppress(TypeError, ValueError):
                    found[f"{place}.{name}".lstrip(".")] = json.dumps(value)
    return found


def scored(model: Any, features: pd.DataFrame, scale: str) -> Floats:
    """A score per row, on which higher means positive."""
    name = next((name for name in _SCORERS[scale] if hasattr(model, name)), None)
    if name is None:
        raise TypeError(f"`scale: {scale}` needs an estimator with {' or '.join(_SCORERS[scale])}")
    output = np.asarray(getattr(model, name)(features), float)
    if output.shape == (len(features), 2):
        output = output[:, list(getattr(model, "classes_", (0, 1))).index(1)]
    if output.shape not in ((len(features),), (len(features), 1)):
        raise ValueError(f"{name} did not return one score for each row")
    if not np.isfinite(output).all():
        raise ValueError(f"{name} returned a score that is missing or infinite")
    if scale == "probability" and not ((output >= 0) & (output <= 1)).all():
        raise ValueError(f"{name} returned a probability outside 0 to 1")
    return output.ravel()


def selected(model: Any, features: Sequence[str]) -> list[bool] | None:
    """Which features reach the final step and have a coefficient there, if the model tells."""
    with suppress(AttributeError, LookupError, TypeError, ValueError):
        model, names = getattr(model, "best_estimator_", model), np.array(features, object)
        while hasattr(model, "steps"):
            if len(model.steps) > 1:
                names = model[:-1].get_feature_names_out(names)
            model = getattr(model[-1], "best_estimator_", model[-1])
        if hasattr(model, "get_support"):
            names = names[model.get_support()]
        elif hasattr(model, "coef_"):
            names = names[np.ravel(model.coef_) != 0]
        kept = {_origin(str(name), features) for name in names}
        return [name in kept for name in features]
    return None


def _origin(name: str, features: Sequence[str]) -> str:
    """The feature behind `age`, `numbers__age` or `site_A`. A mixture raises ValueError."""
    if name in features:
        return name
    bare = name.rpartition("__")[2]
    return max((each for each in features if f"{bare}_".startswith(f"{each}_")), key=len)
