"""The stages of an audit, in memory, for jobs and Python callers alike."""

import hashlib
from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd

from evalcore.analyses.audit import periods
from evalcore.analyses.audit.baseline import Baseline
from evalcore.analyses.audit.cohort import Cohort
from evalcore.analyses.audit.period_results import period_part
from evalcore.analyses.audit.snapshots import published, stored_snapshot
from evalcore.cases.dataset import Dataset
from evalcore.study.schema import Study

Json = dict[str, Any]
Partition = Callable[[str], Dataset | None]


def layout(data: Dataset, study: Study, partitions: dict[str, Dataset]) -> Json:
    """The periods in order, the baseline's name, and its digest if its rows are in the data."""
    assert study.audit
    name = periods.baseline_name(data, study.audit)
    digest = _digest(name, Cohort(partitions[name], study)) if name else None
    return {"periods": periods.in_order(data), "baseline": name, "sha256": digest}


def _digest(name: str, cohort: Cohort) -> str:
    """Of the values themselves, so that no file format or library version moves it."""
    sha = hashlib.sha256(name.encode())
    sample = cohort.sample
    own = [
        sample.truth,
        cohort.labelled,
        sample.weights,
        *(each for *_, each in cohort.variables()),
    ]
    for values in own if cohort.predicted is None else [*own, cohort.predicted]:
        if isinstance(values, pd.Series):
            sha.update("\0".join(values.astype(object).fillna("")).encode())
        else:
            sha.update(np.where(np.isnan(values), np.inf, values + 0.0).astype("<f8").tobytes())
    return sha.hexdigest()


def baseline_of(plan: Json, partition: Partition, study: Study, stored: Json | None) -> Baseline:
    """`stored` is the earlier result that is the baseline, if one is."""
    if stored:
        return Baseline(stored_snapshot(stored, study))
    data = partition(plan["baseline"])
    assert data
    return Baseline.of(Cohort(data, study))


def period(
    name: str, plan: Json, partition: Partition, study: Study, baseline: Baseline, cores: int | None
) -> Json:
    is_baseline = name == plan["baseline"]
    part = period_part(name, partition, study, baseline, is_baseline=is_baseline, cores=cores)
    return part | {"snapshot": published(baseline.snapshot)}


def described(plan: Json, earlier: Json | None, changed_from: str | None) -> Json:
    """What the results say of the baseline."""
    return {
        "name": plan["baseline"],
        "run": earlier and earlier["run"],
        "sha256": earlier["results_sha256"] if earlier else plan["sha256"],
        "changed_from": changed_from,
    }
