"""Who is in each split: the baseline table of development against test data."""

from typing import Any

import numpy as np
import pandas as pd

from evalcore.cases.dataset import SPLITS, Dataset, covariate
from evalcore.cases.groups import groups_of
from evalcore.cases.outcome import outcome_of
from evalcore.results.privacy import FEWEST
from evalcore.study.schema import Study


def population(data: Dataset, study: Study) -> list[dict[str, Any]]:
    """Unweighted counts of the rows that are not excluded, for each split that has any."""
    cases, kept = data.cases, data.usable
    groups = groups_of(data, study, kept)
    found = []
    for split in SPLITS:
        rows = data.in_split(split) & kept
        if not rows.any():
            continue
        dates = cases["date"][rows].dropna()
        numeric = {
            each.column: cases[covariate(each.column)][rows].dropna()
            for each in study.subgroups
            if each.cuts
        }
        found.append(
            {
                "split": split,
                "rows": int(rows.sum()),
                **outcome_of(study).brief_counts(data.strata[rows], study),
                "subjects": int(cases["subject"][rows].nunique()) if data.has("subject") else None,
                "months": [f"{day:%Y-%m}" for day in (dates.min(), dates.max())]
                if len(dates)
                else None,
                "levels": {
                    group.name: dict(
                        zip(
                            group.levels,
                            np.bincount(
                                group.codes[rows[kept]], minlength=len(group.levels)
                            ).tolist(),
                            strict=True,
                        )
                    )
                    for group in groups
                },
                "quartiles": {name: _quartiles(data, values) for name, values in numeric.items()},
            }
        )
    return found


def _quartiles(data: Dataset, values: pd.Series) -> list[float] | None:
    """None for a few subjects. One that is a rare value keeps only the digits that are printed."""

    def rare(rows: pd.Index) -> bool:
        if len(rows) < FEWEST or not data.has("subject"):
            return len(rows) < FEWEST
        return data.cases["subject"].loc[rows].nunique() < FEWEST

    if rare(values.index):
        return None
    quartiles = []
    for quartile in values.quantile([0.25, 0.5, 0.75]).tolist():
        holders = values.index[values == quartile]
        quartiles.append(float(f"{quartile:.4g}") if len(holders) and rare(holders) else quartile)
    return quartiles
