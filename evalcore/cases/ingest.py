"""From users' tables to the canonical tables."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from itertools import chain, groupby
from operator import itemgetter
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from evalcore.analyses.audit import periods
from evalcore.analyses.audit.settings import Audit
from evalcore.analyses.audit.timeline import after_the_day
from evalcore.cases import labels
from evalcore.cases.copies import refuse_copies
from evalcore.cases.dataset import (
    CASE_KEY,
    EXCLUSIONS,
    OCCASION_KEY,
    SPLITS,
    Dataset,
    Written,
    absent,
    covariate,
    feature,
    no_result,
)
from evalcore.cases.identifiers import fingerprints, identifiers
from evalcore.cases.parts import FileTable
from evalcore.cases.records import Found, Records
from evalcore.cases.rows import Rows
from evalcore.cases.scores import no_results, read_scores
from evalcore.errors import InputError, each
from evalcore.files.column import Column
from evalcore.files.dates import dates
from evalcore.files.values import has_percent, mostly_numbers, numbers
from evalcore.inference.arrays import Bools, Floats, Ints, canonical_order
from evalcore.study.options import TOO_SMALL
from evalcore.study.schema import Study

Parser = Callable[[Sequence[Column]], Any]
#: These come last, so that naming one changes no row's place among the bootstrap's draws.
_FOR_CHECKS = ("site", "date", "fingerprint")
_SPLIT, _EXCLUDED = map(pd.CategoricalDtype, (SPLITS, EXCLUSIONS))


def ingest(parts: Sequence[FileTable], study: Study) -> tuple[Dataset, Callable[[], pd.DataFrame]]:
    """The canonical tables, and a way to get the file and row from which each case came.

    The origins stay apart so that the canonical tables depend on nothing but the cases. After
    those of the cases come the origins of any rows that could not be joined to one.
    """
    records = Records(parts, study)
    facts, scores = _parse(records, study)
    rows = Rows(records, facts, scores)
    refuse_copies(records, [*facts.values(), *scores.values()], rows.occasions.of.values())
    size, kind = len(rows), rows.kind

    def fact(name: str) -> Any:
        return rows.values(facts[name]) if name in facts else absent(size)

    tested, early = rows.split == SPLITS.index("test"), np.zeros(size, bool)
    if study.audit:
        _check_audited(rows, facts, study.audit, tested)
        early = later = _later(fact("period"), fact("date"), study, tested)
        if study.audit.maturity_days is not None:
            early = tested & periods.immature(np.asarray(fact("date")), study.audit)
        kind = np.where(early, labels.NO_TRUTH, kind)
    weight = np.full(size, np.nan)
    if study.columns.weight:
        # An audit watches the scores of cases without an outcome too.
        needed = tested & ((kind <= labels.POSITIVE) | bool(study.audit))
        weight = _weights(rows, facts["weight"], needed)
    reasons = {"no_truth": kind == labels.NO_TRUTH, "excluded_label": kind == labels.EXCLUDED}
    unweighted = {"zero_weight": weight == 0}
    reasons = unweighted | {"immature": early} | reasons if study.audit else reasons | unweighted
    excluded = np.select(list(reasons.values()), list(map(EXCLUSIONS.index, reasons)), -1)
    cases: dict[str, Any] = {
        "case": fact("case"),
        "period": fact("period"),
        "subject": fact("subject"),
        "split": pd.Categorical.from_codes(rows.split, dtype=_SPLIT, validate=False),
        "truth": pd.arrays.BooleanArray(kind == labels.POSITIVE, kind > labels.POSITIVE),
        "weight": weight,
        "excluded": pd.Categorical.from_codes(excluded, dtype=_EXCLUDED, validate=False),
        **{
            covariate(group.column): _with_unknown(fact(covariate(group.column)))
            for group in study.subgroups
        },
        **{name: fact(name) for name in (*_FOR_CHECKS, *map(feature, study.carried))},
    }
    modalities = {n: found for n, found in scores.items() if rows.occasions.are_read(n, found)}
    read = {n: rows.readings(found, modalities.values()) for n, found in modalities.items()}
    scored = {n: np.asarray(rows.values(found)) for n, found in scores.items() if n not in read}
    for name in [name for name in scored if name not in study.classifiers]:
        cases[name] = scored.pop(name).astype(np.float32)
    order = _row_order(
        [name for name in CASE_KEY if name in facts],
        [kind, *([weight] if study.columns.weight else []), *scored.values()],
        cases,
    )
    long = _long({name: scored.get(name) for name in study.classifiers}, order)
    long = _with_readings(long, read, order) if read else long
    ordered = pd.DataFrame({name: values[order] for name, values in cases.items()}, copy=False)
    if study.audit:
        ordered[periods.LATER] = later[order]
    written = Written(
        merged=_publishable(records.merging.merged(), ordered, study),
        percent_scores=[name for name, found in scores.items() if has_percent(found.columns)],
        percent_columns=[
            group.column
            for group in study.subgroups
            if group.cuts and has_percent(facts[covariate(group.column)].columns)
        ],
    )
    data = Dataset(ordered, long, rows.joins(), written=written)
    if study.audit:
        _refuse_words_among_numbers(data, facts, study)
    return data, lambda: records.origins(
        np.append(rows.origin[order], np.flatnonzero(rows.unmatched))
    )


def _publishable(
    merged: list[dict[str, Any]], cases: pd.DataFrame, study: Study
) -> list[dict[str, Any]]:
    """A feature's value that few subjects share could identify them, so it goes unnamed."""
    declared = {study.columns.site, *(group.column for group in study.subgroups)}
    kept = []
    for column, found in groupby(merged, itemgetter("column")):
        own = list(found)
        if column not in declared and feature(column) in cases:
            person = next((r for r in ("subject", "case") if getattr(study.columns, r)), None)
            levels = cases.groupby(feature(column))
            sizes = levels[person].nunique() if person else levels.size()
            common = [each for each in own if sizes.get(each["level"], 0) >= TOO_SMALL]
            if len(common) < len(own):
                own = [*common, {"column": column, "level": None, "spellings": []}]
        kept += own
    return kept


def _parse(records: Records, study: Study) -> tuple[dict[str, Found], dict[str, Found]]:
    """The facts by their names in `cases`, and each classifier's scores and lack of results."""
    columns, read, merging = study.columns, study.read, records.merging
    classes: labels.Classes | None = None
    number = partial(numbers, decimal=read.decimal)
    levels = partial(labels.levels, merging=merging, growing=bool(study.audit))
    categories = partial(labels.categories, merging=merging, growing=bool(study.audit))

    def truth(found: Sequence[Column]) -> Ints:
        nonlocal classes
        kinds, classes = labels.classes(found, study.truth, merging)
        return kinds

    def either(found: Sequence[Column]) -> Any:
        words: Parser = categories if study.audit else labels.verbatim
        return number(found) if mostly_numbers(found) else words(found)

    parsers: dict[str, tuple[str | None, Parser]] = {
        "truth": (study.truth.column, truth),
        "split": (
            columns.split,
            partial(labels.splits, declared=read.splits, tested=not study.training),
        ),
        "case": (columns.case, identifiers),
        "subject": (columns.subject, identifiers),
        "weight": (columns.weight, number),
        "site": (columns.site, categories),
        "date": (columns.date, partial(dates, stated=read.date_format)),
        "fingerprint": (columns.fingerprint, fingerprints),
        **{
            covariate(group.column): (group.column, number if group.cuts else levels)
            for group in study.subgroups
        },
        **{feature(name): (name, either) for name in study.features},
    }
    if audit := study.audit:
        parsers["period"] = (
            (columns.period, partial(periods.of_column, date_format=read.date_format))
            if columns.period
            else (
                columns.date,
                lambda found: periods.of_dates(dates(found, read.date_format), audit.period),
            )
        )
        kinds: list[tuple[str | None, Parser]] = [(name, either) for name in audit.covariates]
        kinds += [
            (audit.grade, categories),
            (audit.predicted, number),
            (audit.value, number),
        ]
        parsers |= {feature(name): (name, parse) for name, parse in kinds if name}
    facts: dict[str, Found] = {}
    scores: dict[str, Found] = {}

    def fact(name: str) -> None:
        column, parse = parsers[name]
        if column:
            facts[name] = records.fact(column, parse)

    def score(name: str) -> None:
        # Calls and class probabilities mean nothing until the truth has been understood.
        if classes and not study.classifiers[name].fitted:
            classifier = study.classifiers[name]
            scores[name] = records.scores(
                name, lambda stack: read_scores(stack, classifier, classes, read.decimal, merging)
            )
            if classifier.equivocal or classifier.failed:
                column = classifier.score_columns[0]
                scores[no_result(name)] = records.scores(
                    name, lambda stack: no_results(stack(column), classifier)
                )

    steps = [partial(fact, name) for name in parsers]
    each(lambda step: step(), steps + [partial(score, name) for name in study.classifiers])
    return facts, scores


def _check_audited(rows: Rows, facts: dict[str, Found], audit: Audit, tested: Bools) -> None:
    needed = {"period": "no period", "date": "no date" if audit.maturity_days is not None else ""}
    for name, cause in needed.items():
        if cause:
            blank = tested & pd.isna(rows.values(facts[name]))
            rows.refuse(facts[name], blank, cause, "Give every test row one.")
    if "date" in facts:
        stray = periods.placeholders(np.asarray(rows.values(facts["date"])), tested)
        cause = "a placeholder date, far from all others,"
        rows.refuse(facts["date"], stray, cause, "Give every test row its real date.")
    if audit.predicted:
        found = facts[feature(audit.predicted)]
        values = np.asarray(rows.values(found))
        cause = "a predicted rate outside 0 to 1"
        rows.refuse(found, (values < 0) | (values > 1), cause, "Write 5% as 0.05 or 5%.")
    if audit.value:
        found = facts[feature(audit.value)]
        unusable = tested & ~(np.asarray(rows.values(found)) >= 0)
        rows.refuse(found, unusable, "a missing or negative value", "Give every test row one.")


def _refuse_words_among_numbers(data: Dataset, facts: dict[str, Found], study: Study) -> None:
    """The baseline says what holds numbers. Else later text would change its bins and digest."""
    assert study.audit
    names = [
        name for name in (*study.audit.covariates, *study.features) if name != study.audit.grade
    ]
    worded = [name for name in names if data.cases[feature(name)].dtype.kind != "f"]
    if not worded:
        return
    baseline = periods.in_baseline(data, study.audit)
    for name in worded:
        values = data.cases[feature(name)][baseline].dropna().cat.remove_unused_categories()
        if not values.cat.categories.str.contains(r"\d").any():
            continue
        cells = Column(
            "the baseline", name, pa.array(values.astype("str")), values.index.to_numpy()
        )
        if mostly_numbers([cells]):
            try:
                numbers(facts[feature(name)].columns, study.read.decimal)
            except InputError as error:
                raise InputError(f"{error} The baseline has numbers in this column.") from None


def _later(period: Any, day: Any, study: Study, tested: Bools) -> Bools:
    later = tested & after_the_day(pd.Series(period), pd.Series(day), study)
    if later.any() and later[tested].all():
        key = "audit.as_of" if study.audit and study.audit.as_of else "date"
        raise InputError(f"{key}: every test row is dated after this day. Set a later one.")
    return later


def _with_unknown(values: Any) -> Any:
    """A case whose file lacks a subgroup's column has the unknown level."""
    if not isinstance(values, pd.Categorical) or values.notna().all():
        return values
    levels = values.categories.union([labels.UNKNOWN])
    return values.set_categories(levels).fillna(labels.UNKNOWN)


def _row_order(key: list[str], numbers: list[Any], cases: dict[str, Any]) -> Ints:
    """The order in which rows meet the bootstrap's draws, whatever their order in the files.

    The case's key comes first, then class, weight and scores, then the other columns, so that
    adding a classifier or a subgroup moves as little as can be.
    """

    def ranks(names: Iterable[str]) -> Iterator[Ints]:
        return (pd.factorize(cases[name], sort=True)[0] for name in names)

    others = (name for name in cases if name not in (*key, "truth", "weight"))
    return canonical_order(chain(ranks(key), numbers, ranks(others)))


def _weights(rows: Rows, found: Found, needed: Bools) -> Floats:
    values = np.asarray(rows.values(found))
    rows.refuse(
        found,
        (values < 0) | (needed & np.isnan(values)),
        "a missing or negative weight",
        "Give every test row a weight of 0 or more.",
    )
    rows.refuse(
        found,
        needed & (values > 0) & (values < 1e-12 * values[needed].max(initial=0)),
        "a weight under a trillionth of the largest",
        "Correct the weights, or give these rows 0 to exclude them.",
    )
    return values


def _with_readings(long: pd.DataFrame, read: dict[str, pd.DataFrame], order: Ints) -> pd.DataFrame:
    readings = pd.concat([each.assign(classifier=name) for name, each in read.items()])
    readings["row"] = np.argsort(order).astype(np.int32)[readings["row"]]
    kinds = long.dtypes.to_dict() | readings.dtypes.drop("classifier").to_dict()
    both = pd.concat([long.astype(kinds), readings.reindex(columns=list(long)).astype(kinds)])
    return both.sort_values(list(both), ignore_index=True)


def _long(scores: dict[str, Floats | None], order: Ints) -> pd.DataFrame:
    ordered = [np.empty(0) if values is None else values[order] for values in scores.values()]
    rows = [np.flatnonzero(~np.isnan(values)).astype(np.int32) for values in ordered]
    codes = np.repeat(np.arange(len(rows), dtype=np.int8), [len(part) for part in rows])
    return pd.DataFrame(
        {
            "row": np.concatenate(rows),
            "classifier": pd.Categorical.from_codes(codes, list(scores)),
            **{name: absent(len(codes)) for name in OCCASION_KEY},
            "score": np.concatenate([v[at] for v, at in zip(ordered, rows, strict=True)]),
        },
        copy=False,
    )
