"""Reading back the scores of refits that were made elsewhere."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from evalcore.analyses.training.fitting.worker import FitResult
from evalcore.analyses.training.schedule import Schedule
from evalcore.cases.identifiers import identifiers
from evalcore.cases.parts import File
from evalcore.errors import InputError
from evalcore.files.column import Table, Wanted, refuse
from evalcore.files.formats import read_file
from evalcore.files.values import numbers
from evalcore.inference.arrays import Floats

COLUMNS = ("replicate", "case", "score")


def read_back(schedule: Schedule, name: str, files: Sequence[File]) -> list[FitResult]:
    """Refits that were made elsewhere. One that has no score at all is taken to have failed."""
    study, wanted = schedule.study, Wanted(COLUMNS)
    tables = [read_file(file.read(), file.name, wanted, study.read) for file in files]
    table = replicate_scores(tables, schedule.labels, schedule.cases, study.read.decimal)
    table *= 1 if study.classifiers[name].direction == "higher" else -1
    outcomes = []
    for at, (refit, scores) in enumerate(zip(schedule.refits, table, strict=True)):
        lacking = np.isnan(scores[schedule.needed(refit)])
        if lacking.any() and not (at and lacking.all()):
            raise InputError(
                f"classifiers.{name}.refit_scores: replicate {schedule.labels[at]} lacks "
                f"{lacking.sum():,} of its {len(lacking):,} scores. Score every case that the "
                "resampling plan marks in `to_score`."
            )
        outcomes.append(
            FitResult(error="No scores were returned.") if lacking.any() else FitResult(scores)
        )
    return outcomes


def replicate_scores(
    tables: Sequence[Table], replicates: Sequence[str], cases: pd.Series, decimal: str | None
) -> Floats:
    """A row per replicate and a column per case; NaN where the files give no score."""
    replicate, case, score = ([table[name] for table in tables] for name in COLUMNS)
    row = pd.Index(replicates).get_indexer(identifiers(replicate))
    refuse(
        replicate,
        row < 0,
        "a replicate that is not in the resampling plan",
        "The plan changes with the training cases, the seed and `training`. Remove refit_scores, "
        "run the study, and refit by the new private/resampling_plan.csv.",
    )
    given = identifiers(case)
    # The plan guards a spreadsheet against a leading = or -, with an apostrophe.
    known = pd.Index(cases)
    column = known.get_indexer(given)
    column = np.where(column < 0, known.get_indexer(given.str.removeprefix("'")), column)
    refuse(case, column < 0, "a case that is not in the resampling plan", "Spell it as there.")
    twice = pd.Index(row * len(cases) + column).duplicated(keep=False)
    refuse(case, twice, "a case scored twice in one replicate", "Keep one row for each.")
    scores = np.full((len(replicates), len(cases)), np.nan)
    scores[row, column] = numbers(score, decimal)
    return scores
