"""Reading back the scores of refits that were made elsewhere."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from evalcore.cases.identifiers import identifiers
from evalcore.files.column import Table, refuse
from evalcore.files.values import numbers
from evalcore.inference.arrays import Floats

COLUMNS = ("replicate", "case", "score")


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
