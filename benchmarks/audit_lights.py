"""Simulate how often an audit's default limits give a false red light, and see a true fall.

Run: python benchmarks/audit_lights.py
It prints the table in docs/audit.md. A report has a baseline and seven more periods of an unchanged
population: a prevalence of 10%, a calibrated model with an AUC of 0.8, seven grades and three
covariates. No subject recurs, which is the worst case. One further period has an AUC of 0.75.
"""

from concurrent.futures import ProcessPoolExecutor

import numpy as np
import pandas as pd
from scipy.special import expit, logit, ndtri

from evalcore.analysis.audit.baseline import Baseline
from evalcore.analysis.audit.cohort import Cohort
from evalcore.analysis.audit.lights import Lights
from evalcore.analysis.audit.measures import Measures
from evalcore.data.ingest import ingest
from evalcore.data.parts import Part
from evalcore.data.readers import read_frame
from evalcore.study.load import parse_study

#: Cases a period, and reports.
SIZES = {200: 1000, 2000: 500, 20_000: 200, 200_000: 60}
STUDY = parse_study(
    {
        "data": "simulated",
        "truth": "y",
        "columns": {"period": "period"},
        "classifiers": {"model": {"score": "p", "scale": "probability"}},
        "audit": {"grade": "grade", "covariates": ["age", "income", "region"]},
    },
    "the simulation",
)


def cohort(random: np.random.Generator, size: int, auc: float) -> Cohort:
    y, shift = random.random(size) < 0.1, np.sqrt(2) * ndtri(auc)
    p = expit(logit(0.1) + shift * (random.normal(size=size) + shift * (y - 0.5)))
    frame = pd.DataFrame(
        {
            "y": y,
            "p": p,
            "period": 1,
            "grade": np.digitize(p, [0.01, 0.02, 0.04, 0.08, 0.16, 0.32]),
            "age": random.integers(18, 90, size),
            "income": random.lognormal(size=size),
            "region": pd.Categorical.from_codes(random.integers(0, 4, size), list("NESW")),
        }
    )
    return Cohort(ingest([Part(read_frame(frame, STUDY.needed_columns()))], STUDY)[0], STUDY)


def report(job: tuple[int, int]) -> list[bool]:
    size, random = job[0], np.random.default_rng(job)
    first = cohort(random, size, 0.8)
    baseline = Baseline.of(first)

    def lights(own: Cohort) -> dict[str, str]:
        assert STUDY.audit
        records = list(Measures(own, baseline, STUDY.audit, is_baseline=own is first).records())
        found = Lights(records, STUDY.audit, "model", STUDY.intervals.level).all()
        return {each["measure"]: each["light"] for each in found}

    periods = [lights(first), *(lights(cohort(random, size, 0.8)) for _ in range(7))]
    red, fallen = ["red" in each.values() for each in periods], lights(cohort(random, size, 0.75))
    colours = (fallen["auc"] == colour for colour in ("red", "amber", "grey"))
    return [red[-1], any(red), "amber" in periods[-1].values(), *colours]


def main() -> None:
    print(
        "| Cases a period | Reports | Red in the latest period | Red in any period | Amber in the "
        "latest | After a fall of 0.05: red | Amber | Grey |\n|--:|--:|--:|--:|--:|--:|--:|--:|"
    )
    with ProcessPoolExecutor() as pool:
        for size, reports in SIZES.items():
            shares = np.mean(list(pool.map(report, [(size, n) for n in range(reports)])), axis=0)
            cells = " | ".join(f"{share:.1%}" for share in shares)
            print(f"| {size:,} | {reports:,} | {cells} |", flush=True)


if __name__ == "__main__":
    main()
