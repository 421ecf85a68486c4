"""Simulate how often each metric's default 95% interval covers the truth.

Run: python benchmarks/interval_coverage.py [--samples N] [--metrics NAME ...] [--cells FILE.csv]
It prints the tables of docs/coverage.md.

Every cell is screened. The worst of several hundred screens is mostly bad luck, so each metric's
worst cells, and all that missed the standard, are then simulated afresh with more samples.
Those are the figures reported.
"""

import argparse
import sys
from collections import defaultdict
from collections.abc import Collection, Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import suppress
from typing import Any

import numpy as np
import pandas as pd
from coverage_designs import Cell, cells, independent

from evalcore.analyses.comparison.differences import difference_tasks
from evalcore.inference.arrays import Floats
from evalcore.inference.estimate import NotEstimable
from evalcore.outcomes.binary.formulas import InferenceCache, inferred
from evalcore.outcomes.binary.statistics import auc
from evalcore.outcomes.binary.statistics.binary_sample import BinarySample
from evalcore.outcomes.binary.statistics.ranking import Ranking
from evalcore.outcomes.binary.task_planner import TaskPlanner
from evalcore.outcomes.binary.tasks import Task
from evalcore.outcomes.binary.views import ScoredSplit, Scores
from evalcore.study.load import parse_study

CELLS = list(cells())
STUDY = parse_study(
    {
        "data": "simulated",
        "truth": "y",
        "classifiers": {"s": {"score": "s"}},
        "prevalence": 0.05,
        "utilities": {"tp": 100, "fp": -10, "tn": 4, "fn": -20},
        "calibration": {"risks": [0.1, 0.5]},
    },
    "the coverage study",
)
#: Tests, figures of a fitted model, and monotone functions of a figure that is simulated.
SKIPPED = {
    *("spiegelhalter", "hosmer_lemeshow", "binormal_a", "binormal_b", "binormal_auc"),
    *("gini", "snr", "partial_auc_mcclish", "false_per_true_positive"),
    *(f"{name} at a prevalence" for name in ("ppv", "npv", "false_per_true_positive")),
}
AREAS = {"auc", "auc, difference"}
#: The column of the table in which each family of designs is counted.
COLUMNS = {
    "independent": "Independent",
    "ratings": "Independent",
    "rare failures": "Rare failures",
    "weights": "Weights",
    "verification": "Weights",
    "subjects": "Subjects",
    "large subjects": "Subjects",
}
#: Two equal classifiers: their cases, AUC and correlation, and a margin of non-inferiority.
POWER = (
    ((300, 900), 0.95, 0.98, 0.01),
    ((300, 900), 0.9, 0.9, 0.02),
    ((100, 400), 0.95, 0.95, 0.05),
    ((100, 100), 0.9, 0.8, 0.05),
)
LEAST_COVERAGE, MOST_FALSE_PASSES = 0.92, 0.045


def tasks(
    cell: Cell, sample: BinarySample, logits: list[Floats], wanted: Collection[str]
) -> Iterator[Any]:
    """Each figure's name and place, and its task."""
    classifiers = [
        Scores(str(number), values, "higher", population.thresholds, "logit")
        for number, (population, values) in enumerate(zip(cell.populations, logits, strict=True))
    ]
    planner = TaskPlanner(ScoredSplit(sample, classifiers), STUDY)
    views = list(planner.test.overall())
    names = None
    if wanted and not any(name.endswith("prevalence") for name in wanted):
        names = sorted({name.removesuffix(", difference") for name in wanted})
    for task in (
        difference_tasks(planner, views, names)
        if views[1:]
        else planner.primary_tasks(*views, names)
    ):
        name = task.name + " at a prevalence" * ("prevalence" in task.point)
        name += ", difference" * bool(task.versus)
        skipped = name.removesuffix(", difference") in SKIPPED or name in AREAS
        if task.primary and (name in wanted if wanted else not skipped):
            yield (name, f"{task.threshold} {task.point}"), task


def truths(cell: Cell, wanted: Collection[str]) -> dict[Any, tuple[float, int]]:
    """Each figure in the whole population, and whether more of it is better."""

    def value(task: Task) -> float:
        first, *second = (side.infer().estimate for side in task.sides)
        return first - sum(second)

    return {key: (value(t), t.metric.better) for key, t in tasks(cell, *cell.whole(), wanted)}


def simulate(job: tuple[int, Collection[str], int, int]) -> list[dict[str, Any]]:
    number, wanted, samples, seed = job
    cell, random = CELLS[number], np.random.default_rng([seed, number])
    found = defaultdict(list)
    for _ in range(samples):
        # Class sizes are fixed for the AUC. Figures that depend on prevalence need a cohort.
        sample, logits = cell.draw(random, bool(AREAS & set(wanted)))
        sides = InferenceCache()
        for key, task in tasks(cell, sample, logits, wanted):
            with suppress(NotEstimable):
                result, _ = inferred(task, sides)
                if result.limits:
                    found[key].append((result.estimate, *result.limits(0.05)))
    rows = []
    for key, (truth, better) in truths(cell, wanted).items():
        estimate, lower, upper = np.minimum(np.reshape(found[key], (-1, 3)).T, 1e100)
        if len(estimate) < samples / 4:
            continue
        above, below = np.mean(lower > truth + 1e-9), np.mean(upper < truth - 1e-9)
        ideal = np.ptp(np.quantile(estimate, [0.025, 0.975]))
        rows.append(
            {
                "metric": key[0],
                "place": key[1],
                "cell": number,
                "name": str(cell),
                "column": COLUMNS[cell.family],
                "truth": truth,
                "samples": len(estimate),
                "without": 1 - len(estimate) / samples,
                "coverage": 1 - above - below,
                "false_pass": {1: above, -1: below, 0: max(above, below)}[better],
                "width": np.median(upper - lower) / ideal if cell.design.large and ideal else None,
            }
        )
    return rows


def run(jobs: list[tuple[int, Collection[str], int, int]]) -> pd.DataFrame:
    rows = []
    with ProcessPoolExecutor() as pool:
        for done, part in enumerate(pool.map(simulate, jobs), start=1):
            rows += part
            if sys.stderr.isatty():
                print(f"{done} of {len(jobs)} cells", end="\r", file=sys.stderr)
    return pd.DataFrame(rows)


def _short(rows: pd.DataFrame, errors: float) -> pd.Series:
    """Which cells miss the standard by more than so many standard errors of the simulation."""

    def beyond(share: pd.Series, bound: float) -> pd.Series:
        return share > bound + errors * np.sqrt(bound * (1 - bound) / rows["samples"])

    uncovered = beyond(1 - rows["coverage"], 1 - LEAST_COVERAGE)
    return uncovered | beyond(rows["false_pass"], MOST_FALSE_PASSES)


def study(samples: int, metrics: set[str], step: int) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The screen of every cell, and the second run of the worst."""
    jobs = []
    for number in range(0, len(CELLS), step):
        paired = len(CELLS[number].aucs) > 1
        own = {name for name in metrics or AREAS if name.endswith("difference") == paired}
        if own & AREAS:
            jobs.append((number, own & AREAS, 4 * samples, 1))
        if own - AREAS or not metrics:
            jobs.append((number, own - AREAS, samples, 1))
    screen = run(jobs)
    worst = defaultdict(set)
    for (metric, _), rows in screen.groupby(["metric", "column"]):
        doubtful = rows[_short(rows, errors=0)]
        for part in (doubtful, rows.nsmallest(1, "coverage"), rows.nlargest(1, "false_pass")):
            for number in part["cell"]:
                worst[number, metric in AREAS].add(metric)
    jobs = [(n, names, samples * (16 if area else 6), 2) for (n, area), names in worst.items()]
    return screen, run(jobs)


def report(screen: pd.DataFrame, worst: pd.DataFrame) -> None:
    columns = list(dict.fromkeys(COLUMNS.values()))
    print(f"| Metric | Median coverage | {' | '.join(columns)} | Width |")
    print("|---" + "|--:" * (len(columns) + 2) + "|")
    for metric, rows in screen.groupby("metric", sort=False):
        again = worst[worst["metric"] == metric]
        extremes = (
            f"{part['coverage'].min():.1%} ({part['false_pass'].max():.1%})"
            for part in (again[again["column"] == column] for column in columns)
        )
        figures = f"{rows['coverage'].median():.1%}", *extremes, f"{rows['width'].median():.2f}"
        print(f"| {metric} | {' | '.join(figures)} |")
    print("\n| Metric | Cell short of the standard | Coverage | False passes | Beyond error |")
    print("|---|---|--:|--:|---|")
    worst = worst.assign(clearly=_short(worst, errors=2))
    for row in worst[_short(worst, errors=0)].sort_values("metric").itertuples():
        figures = f"{row.coverage:.1%} | {row.false_pass:.1%} | {'yes' if row.clearly else 'no'}"
        print(f"| {row.metric} | {row.name} | {figures} |")


def power(samples: int) -> None:
    print("\n| Positives/negatives | AUC | Correlation | Margin | Default | DeLong |")
    print("|---|--:|--:|--:|--:|--:|")
    for size, area, correlation, margin in POWER:
        cell, random = (
            Cell(independent(*size), (area, area), 1, correlation),
            np.random.default_rng(3),
        )
        met = []
        for _ in range(samples):
            sample, logits = cell.draw(random, True)
            pair = [Ranking(sample, each) for each in logits]
            lower = (infer(*pair).at(0.05).lower for infer in (auc.paired, auc.wald_difference))
            met.append([limit is not None and limit > -margin for limit in lower])
        shares = " | ".join(f"{share:.0%}" for share in np.mean(met, axis=0))
        print(f"| {cell.design.name} | {area} | {correlation} | {margin} | {shares} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--samples", type=int, default=500, help="per cell; 4 times for the AUC")
    parser.add_argument("--metrics", nargs="+", default=[], help='such as f1 or "f1, difference"')
    parser.add_argument("--every", type=int, default=1, help="take only every nth cell")
    parser.add_argument("--cells", help="a CSV file for the figures of every cell")
    options = parser.parse_args()
    screen, worst = study(options.samples, set(options.metrics), options.every)
    if options.cells:
        pd.concat({1: screen, 2: worst}, names=["run"]).to_csv(options.cells)
    report(screen, worst)
    if not options.metrics:
        power(8 * options.samples)


if __name__ == "__main__":
    main()
