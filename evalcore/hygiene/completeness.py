"""Checks on how much of the test set there is."""

import numpy as np
from scipy.special import chdtrc

from evalcore.cases import flow
from evalcore.hygiene.finding import Evidence, Finding, named, of
from evalcore.inference.arrays import Bools

FEW_CASES = 20


def class_counts(evidence: Evidence) -> Finding:
    data = evidence.data
    if evidence.study.training and not data.in_test.any():
        message = "There is no test split, so no model is evaluated: only its training procedure."
        return Finding("not_checked", message, needs="test rows")
    total = int(data.analysed.sum())
    positives = int((data.analysed & data.positive).sum())
    fewest = min(positives, total - positives)
    message = f"The test set has {positives:,} positive and {total - positives:,} negative cases"
    if fewest == 0:
        # An audit still reports stability.
        return Finding("warn" if evidence.study.audit else "fail", f"{message}.", fewest, total)
    smallest, unit = fewest, ""
    if data.has("subject"):
        subjects = data.numbered("subject")[0]
        classes = (data.analysed & rows for rows in (data.positive, ~data.positive))
        counts = [int(np.count_nonzero(np.bincount(subjects[rows]))) for rows in classes]
        message += f", from {counts[0]:,} and {counts[1]:,} subjects"
        smallest, unit = min(counts), " subjects"
    if smallest < FEW_CASES:
        message += f": fewer than {FEW_CASES}{unit} in a class"
    return Finding("warn" if smallest < FEW_CASES else "pass", f"{message}.", fewest, total)


def missing_data(evidence: Evidence) -> Finding:
    data = evidence.data
    analysed, total = data.analysed, int(data.in_test.sum())
    excluded = data.in_test & ~analysed & (data.cases["excluded"] != "immature").to_numpy()
    unscored = np.zeros_like(analysed)
    uneven = []
    for name in evidence.study.classifiers:
        missing = flow.unscored(data, evidence.study, name)
        unscored |= missing
        uneven += _by_class(name, missing[analysed], data.positive[analysed])
    rows = excluded | unscored
    unmatched = sum(source["unmatched"] for source in data.joins)
    strays = f"{unmatched:,} of the rows read could not be joined to a case." * bool(unmatched)
    if strays and not rows.any():
        return Finding("warn", strays, 0, total)
    if not rows.any():
        mature = "" if analysed.sum() == total else " that is mature"
        return Finding(
            "pass",
            f"Every test row{mature} has a label and a score from each classifier.",
            0,
            total,
        )
    causes = []
    if excluded.any():
        scope = "performance" if evidence.study.audit else "every estimate"
        causes.append(f"{excluded.sum():,} excluded from {scope}")
    if unscored.any():
        positives = (unscored & data.positive).sum()
        causes.append(
            f"{unscored.sum():,} without a score from at least one classifier "
            f"({positives:,} positive, {unscored.sum() - positives:,} negative)"
        )
    count = int(rows.sum())
    message = f"{of(count, total, 'test rows')} could not be used in full: {'; '.join(causes)}."
    return Finding("warn", " ".join([message, *uneven[:3], strays]).strip(), count, total, rows)


def _by_class(name: str, missing: Bools, positive: Bools) -> list[str]:
    """A sentence, if the classes lack scores at rates that differ at the 5% level.

    The test is the N - 1 chi-squared, which keeps its level with small counts.
    """
    n, lost, positives = len(missing), int(missing.sum()), int(positive.sum())
    both = int((missing & positive).sum())
    spread = lost * (n - lost) * positives * (n - positives)
    if not spread or chdtrc(1, (n - 1) * (both * n - lost * positives) ** 2 / spread) >= 0.05:
        return []
    return [
        f"Missing scores depend on class for {named([name])}: it lacks "
        f"{of(both, positives, 'positives')} and {of(lost - both, n - positives, 'negatives')}."
    ]
