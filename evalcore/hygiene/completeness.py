"""Checks on how much of the test set there is."""

import numpy as np

from evalcore.hygiene.finding import Evidence, Finding, of

FEW_CASES = 20


def class_counts(evidence: Evidence) -> Finding:
    data = evidence.data
    total = int(data.analysed.sum())
    positives = int((data.analysed & data.positive).sum())
    fewest = min(positives, total - positives)
    message = f"The test set has {positives:,} positive and {total - positives:,} negative cases"
    if fewest == 0:
        return Finding("fail", f"{message}.", fewest, total)
    smallest, unit = fewest, ""
    if data.has("subject"):
        subjects = data.cases["subject"]
        classes = (data.analysed & rows for rows in (data.positive, ~data.positive))
        counts = [subjects[rows].nunique() for rows in classes]
        message += f", from {counts[0]:,} and {counts[1]:,} subjects"
        smallest, unit = min(counts), " subjects"
    if smallest < FEW_CASES:
        message += f": fewer than {FEW_CASES}{unit} in a class"
    return Finding("warn" if smallest < FEW_CASES else "pass", f"{message}.", fewest, total)


def missing_data(evidence: Evidence) -> Finding:
    data = evidence.data
    analysed, total = data.analysed, int(data.in_test.sum())
    excluded = data.in_test & ~analysed
    unscored = np.zeros_like(analysed)
    for name in evidence.study.classifiers:
        unscored |= analysed & np.isnan(data.score(name))
    rows = excluded | unscored
    if not rows.any():
        return Finding(
            "pass", "Every test row has a label and a score from each classifier.", 0, total
        )
    causes = []
    if excluded.any():
        causes.append(f"{excluded.sum():,} excluded from every estimate")
    if unscored.any():
        positives = (unscored & data.positive).sum()
        causes.append(
            f"{unscored.sum():,} without a score from at least one classifier "
            f"({positives:,} positive, {unscored.sum() - positives:,} negative)"
        )
    count = int(rows.sum())
    message = f"{of(count, total, 'test rows')} could not be used in full: {'; '.join(causes)}."
    return Finding("warn", message, count, total, rows)
