"""`evalcore samplesize`."""

import math
from typing import Annotated, Any

import typer

from evalcore.cli.commands import Commands


def _option(text: str) -> Any:
    return typer.Option(help=text)


def samplesize(
    metric: Annotated[str, typer.Argument(help="sensitivity, specificity or auc.")],
    expected: Annotated[float, _option("The value that you expect, such as 0.9.")],
    above: Annotated[float, _option("The goal that the lower confidence limit must exceed.")],
    versus: Annotated[
        float | None,
        _option("The value expected of a second classifier. The goal is then on the difference."),
    ] = None,
    correlation: Annotated[
        float, _option("Between the two classifiers' scores, within a class.")
    ] = 0.5,
    prevalence: Annotated[float | None, _option("The share of subjects who are positive.")] = None,
    cases_per_subject: Annotated[int, _option("For clustered data.")] = 1,
    icc: Annotated[float | None, _option("The correlation of one subject's results.")] = None,
    power: Annotated[float, _option("The chance of meeting the goal.")] = 0.8,
    level: Annotated[float, _option("The two-sided confidence level.")] = 0.95,
) -> None:
    """Say how many cases a goal needs."""
    options = dict(locals())
    from evalcore.analyses.criteria.goal import Goal
    from evalcore.analyses.criteria.sample_size import fewest_subjects, sample_size
    from evalcore.study.load import validated

    goal = validated(Goal, options | {"metric": metric.lower()}, "samplesize")
    size, rows = sample_size(goal), goal.cases_per_subject
    unit = "subjects" if rows > 1 else "cases"
    for name, count in (("Positive", size.positives), ("Negative", size.negatives)):
        if count:
            print(f"{name} {unit}: {count:,}" + f" ({count * rows:,} cases)" * (rows > 1))
    if prevalence:
        total = max(size.positives / prevalence, size.negatives / (1 - prevalence))
        print(
            f"At a prevalence of {100 * prevalence:g}%, {math.ceil(total - 1e-9):,} {unit} give so "
            "many on average. Enrol until you have them."
        )
    if rows > 1:
        print(f"Design effect: {goal.design_effect:.3g}")
    names = ("envelope", "guarded DeLong") if goal.metric == "auc" else ("Wilson", "guarded Tango")
    basis = "exact"
    if size.samples:
        error = math.sqrt(size.power * (1 - size.power) / size.samples)
        basis = f"{size.samples:,} simulated studies; standard error {100 * error:.1f} points"
    print(
        f"Power: {size.power:.1%} ({basis}) that the lower limit of the {100 * level:g}% "
        f"{names[versus is not None]} interval exceeds {above:g}."
    )
    if fewest := fewest_subjects(goal):
        print(
            f"With fewer than {fewest:,} {unit} in a class, not even an identical classifier could "
            "meet this margin: the sample could miss a failure that is so rare."
        )
    if size.samples and (goal.metric == "auc" or versus):
        tie = f", and a correlation of {correlation:g} between classifiers" if versus else ""
        print(f"This assumes normal scores with equal variances{tie}.")


EXTENSION = Commands((samplesize,), miss="a criterion is not met")
