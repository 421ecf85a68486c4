"""What the test set of another plan's run has in common with this one."""

from collections.abc import Iterator
from itertools import product

import numpy as np
import pandas as pd

from evalcore.hygiene.traces import BLANK, Digests, Json, Trace, joined
from evalcore.results.layout import SharedData

#: Scores identify their cases where this share of them are distinct, and this share recur.
_NEARLY_ALL = 0.9


def shared(
    trace: Trace, run: Json, rows: pd.DataFrame | None, same_file: bool
) -> SharedData | None:
    """The first sign of the same data: `what`, `count` and `total`. Without any, a count of 0.

    `rows` is that run's trace. Without it, None unless the two test sets are plainly the same.
    """
    total, identified = len(trace.rows), False
    if rows is not None:
        for role, part in trace.roles.items():
            if theirs := run["roles"].get(role):
                identified, own = True, _distinct(trace.rows[part])
                if count := int(np.isin(own, _distinct(rows[theirs]), assume_unique=True).sum()):
                    return {"what": role, "count": count, "total": len(own)}
        if count := max(_same_scores(trace.rows, rows), default=0):
            return {"what": "score", "count": count, "total": total}
    elif _same_cases(trace.summaries["test"], run["splits"]["test"]):
        return {"what": "case", "count": total, "total": total}
    if same_file and not identified:
        return {"what": "file", "count": 1, "total": 1}
    return None if rows is None else {"what": "case", "count": 0, "total": total}


def _distinct(digests: pd.Series) -> Digests:
    return np.asarray(digests[digests != BLANK].unique())


def _same_cases(own: Json, theirs: Json) -> bool:
    same_keys = "case" in own["parts"] and own["parts"]["case"] == theirs["parts"].get("case")
    return bool(own["sha256"] == theirs["sha256"] or (same_keys and own["rows"] == theirs["rows"]))


def _same_scores(own: pd.DataFrame, theirs: pd.DataFrame) -> Iterator[int]:
    """How many rows have a score of the other's, whatever cases and classifiers are called."""
    scored = (
        [rows.loc[rows[part] != BLANK, ["label", part]] for part in rows if part[:6] == "score:"]
        for rows in (own, theirs)
    )
    for pair in product(*scored):
        sizes = list(map(len, pair))
        if np.array_equal(np.sort(joined(pair[0])), np.sort(joined(pair[1]))):
            yield sizes[0]
        new, old = (_distinct(each.iloc[:, 1]) for each in pair)
        if len(new) >= _NEARLY_ALL * sizes[0] and len(old) >= _NEARLY_ALL * sizes[1]:
            count = int(np.isin(new, old, assume_unique=True).sum())
            if count >= _NEARLY_ALL * min(len(new), len(old)):
                yield count
