"""The work of the steps in steps.py."""

import hashlib
from collections.abc import Callable
from dataclasses import replace
from functools import cache

import numpy as np
import pandas as pd

from evalcore.analyses.audit import periods
from evalcore.analyses.audit.baseline import Baseline
from evalcore.analyses.audit.cohort import Cohort
from evalcore.analyses.audit.layout import BASELINE_SOURCE, BaselineSource
from evalcore.analyses.audit.period_results import period_part
from evalcore.analyses.audit.settings import settings_of
from evalcore.analyses.audit.snapshots import stored_snapshot
from evalcore.analyses.audit.steps import PeriodInputs
from evalcore.cases.dataset import Dataset
from evalcore.outcomes.binary.formulas import auc_records
from evalcore.outcomes.binary.selection import select_portion
from evalcore.pipeline.job import Job
from evalcore.pipeline.outputs import Division, Records
from evalcore.results.part import Part
from evalcore.study.schema import Study


def division(data: Dataset, study: Study) -> Division:
    """Its layout has the periods in order, the baseline's name and, if that is here, its digest."""
    audit, portions = settings_of(study), dict(periods.partitions(data))
    assert audit
    name = periods.baseline_name(data, audit)
    digest = _digest(name, Cohort(portions[name], study)) if name else None
    layout = {"periods": periods.in_order(data), "baseline": name, "sha256": digest}
    return Division(portions, layout)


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


def period(job: Job[PeriodInputs]) -> Records:
    reference, is_baseline = job.shared(_baseline), job.instance == job.given.baseline
    part = period_part(
        job.instance, _loader(job), job.study, reference, is_baseline=is_baseline, cores=job.cores
    )
    return Records(part)


def areas(job: Job[PeriodInputs]) -> Records:
    """Only the period's AUCs, which the checks after the gate read."""
    rows = _loader(job)
    data = rows(job.instance)
    assert data
    test = select_portion(data, job.study, lambda split: rows(split) or data)
    found = (record for record in auc_records(test, job.study) if record.n)
    return Records(Part(estimates=[replace(record, period=job.instance) for record in found]))


def baseline(job: Job[BaselineSource]) -> Records:
    part = Part()
    part.add(BASELINE_SOURCE, [job.given])
    return Records(part)


def _loader(job: Job[PeriodInputs]) -> Callable[[str], Dataset | None]:
    @cache
    def rows(name: str) -> Dataset | None:
        tables = job.given.rows[name]
        return tables.load() if tables else None

    return rows


def _baseline(job: Job[PeriodInputs]) -> Baseline:
    if earlier := job.given.earlier:
        return Baseline(stored_snapshot(earlier.results, job.study))
    data = _loader(job)(str(job.given.baseline))
    assert data
    return Baseline.of(Cohort(data, job.study))
