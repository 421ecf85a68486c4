"""Simulated periods, and audits of them."""

import numpy as np
import pandas as pd
from scipy import special

from tests.support.studies import QUICK, evaluate


def quarter(number, rows=400, shift=1.5, seed=0):
    """The same customers in every quarter from 2025Q1, with calibrated probabilities."""
    random = np.random.default_rng([seed, number])
    y = random.random(rows) < 0.3
    logit = special.logit(0.3) + shift * (random.normal(size=rows) + shift * (y - 0.5))
    day = pd.Timestamp("2025-01-01") + pd.DateOffset(months=3 * number)
    return pd.DataFrame(
        {
            "id": np.arange(rows),
            "day": (day + pd.to_timedelta(random.integers(0, 89, rows), "D")).strftime("%Y-%m-%d"),
            "y": y.astype(int),
            "s": special.expit(logit),
            "region": random.choice([f"new{number}", "north", "south"], rows, p=[0.02, 0.49, 0.49]),
        }
    )


def keys(audit=None, **more):
    columns = {"case": "id", "subject": "id", "date": "day"} | more.pop("columns", {})
    return {"columns": columns, "audit": audit or {}, **QUICK, **more}


def audit(*frames, settings=None, **more):
    return evaluate(pd.concat(frames), {"scale": "probability"}, **keys(settings, **more))


def by_period(*frames, classifier=None, settings=None, **more):
    table = pd.concat(frame.assign(p=number) for number, frame in enumerate(frames, 1))
    columns = {"period": "p"} | more.pop("columns", {})
    return evaluate(table, classifier, columns=columns, audit=settings or {}, **QUICK, **more)


def lights(results, measure):
    return [each["light"] for each in results["audit"]["lights"] if each["measure"] == measure]


def faults(results):
    """Checks on the way that the light and the exit code follow from them."""
    found = results["audit"]["faults"]
    [light] = (each for each in results["audit"]["current"] if each["measure"] == "data")
    red = any(each["light"] == "red" for each in found)
    assert (light["light"] == "red", light["light"] == "green") == (red, not found)
    assert not (red and results["passed"])
    return [(each["kind"], each["period"]) for each in found]


def current(results):
    return {each["measure"]: each["light"] for each in results["audit"]["current"]}
