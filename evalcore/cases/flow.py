"""The flow of cases: where every row that was read ended up."""

from typing import Any

import numpy as np

from evalcore.analyses.audit.periods import audited
from evalcore.cases.clusters import with_copies
from evalcore.cases.dataset import EXCLUSIONS, NO_RESULTS, SPLITS, Dataset, no_result
from evalcore.inference.arrays import Bools, Ints
from evalcore.study.schema import Study


def flow_of_cases(data: Dataset, study: Study) -> dict[str, Any]:
    """Counts that add up: rows = splits; test split = excluded + analysed = ... + unscored."""
    cases, positive = data.cases, data.positive
    labelled, has_subjects = data.labelled, data.has("subject")

    has_cases = data.has("case")

    def count(rows: Bools) -> dict[str, int | None]:
        return {
            "rows": int(np.count_nonzero(rows)),
            "cases": _distinct(data.case_numbers[rows]) if has_cases else int(rows.sum()),
            "positives": int(np.count_nonzero(rows & positive)),
            "negatives": int(np.count_nonzero(rows & labelled & ~positive)),
            "subjects": int(cases["subject"][rows].nunique()) if has_subjects else None,
        }

    analysed, in_test = data.analysed, data.in_test
    weights = cases["weight"].fillna(1).to_numpy()[analysed]
    prevalence = None
    if len(weights) and (study.sampling == "cohort" or study.columns.weight):
        prevalence = float(np.average(positive[analysed], weights=weights / weights.max()))
    return {
        "prevalence": prevalence,
        "joins": data.joins,
        "merged": data.written.merged,
        "after_as_of": _after_as_of(data, study),
        "read": count(np.ones(len(cases), bool)),
        "splits": {split: count(data.in_split(split)) for split in SPLITS},
        "excluded": {
            reason: count(in_test & (cases["excluded"] == reason).to_numpy())
            for reason in EXCLUSIONS
        },
        "analysed": count(analysed),
        "clusters": _clusters(data),
        "unscored": {name: count(unscored(data, study, name)) for name in study.classifiers},
        "no_result": {
            name: {
                kind: count(analysed & (cases[no_result(name)] == code).to_numpy())
                for code, kind in enumerate(NO_RESULTS)
            }
            for name in study.classifiers
            if no_result(name) in cases
        },
    }


def _clusters(data: Dataset) -> dict[str, int] | None:
    """How many independent clusters are left, in each split where copies make them fewer."""
    if not data.has_copies:
        return None
    found = {split: with_copies(data, data.in_split(split) & data.usable) for split in SPLITS}
    return {
        name: int(codes.max()) + 1 for name, codes in found.items() if codes is not None
    } or None


def _after_as_of(data: Dataset, study: Study) -> int | None:
    """Test rows from after an audit's day, if it has one."""
    if not (study.audit and (study.audit.as_of or study.date)):
        return None
    return int(np.count_nonzero(data.in_test & ~audited(data)))


def unscored(data: Dataset, study: Study, name: str) -> Bools:
    """The test set's rows without a score. The pipeline's own fit scores all, or the run stops."""
    return data.analysed & np.isnan(data.score(name)) & (not study.classifiers[name].fitted)


def _distinct(rising: Ints) -> int:
    return int(np.count_nonzero(np.diff(rising, prepend=-1)))
