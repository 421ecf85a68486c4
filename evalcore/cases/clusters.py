"""Which rows are not independent: those of one subject or case, and those that are copies."""

import numpy as np

from evalcore.cases.dataset import Dataset
from evalcore.inference.arrays import Bools, Ints


def clusters(data: Dataset, rows: Bools) -> Ints | None:
    """0, 1, 2, ... for these rows. None where each is a cluster of its own."""
    merged = with_copies(data, rows)
    return _subjects(data, rows) if merged is None else merged


def with_copies(data: Dataset, rows: Bools) -> Ints | None:
    """The groups that subjects and fingerprints connect. None if fingerprints connect no more."""
    if not data.has_copies:
        return None
    from scipy.sparse import coo_array
    from scipy.sparse.csgraph import connected_components

    prints, distinct = data.numbered("fingerprint")
    prints, subjects = prints[rows], _subjects(data, rows)
    if subjects is None:
        subjects = np.arange(len(prints))
    count, given = int(subjects.max(initial=-1)) + 1, prints >= 0
    # Each row links its subject with its fingerprint.
    size, ends = count + len(distinct), (subjects[given], count + prints[given])
    links = coo_array((np.ones(given.sum(), bool), ends), shape=(size, size))
    found, codes = np.unique(
        connected_components(links, directed=False)[1][subjects], return_inverse=True
    )
    return codes if len(found) < count else None


def _subjects(data: Dataset, rows: Bools) -> Ints | None:
    """None where every row is a subject of its own, whether or not a column says so."""
    if data.has("subject") and data.cases["subject"][rows].notna().all():
        codes, distinct = data.cases["subject"][rows].factorize(sort=True)
    elif data.has("case"):
        # Under a waiver a case may have several rows, which are not independent.
        distinct, codes = np.unique(data.case_numbers[rows], return_inverse=True)
    else:
        return None
    return codes if len(distinct) < len(codes) else None
