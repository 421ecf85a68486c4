"""The names by which the figures of two results are matched."""

from evalcore.results.queries import Record

_PLACE = ("classifier", "versus", "period", "split", "reader", "group", "level")


def named(record: Record, rules: dict[tuple[str, float], str] | None = None) -> str:
    """A threshold that a rule chose goes by its rule, so that it is matched when it moves."""
    at = dict(record["at"] or {})
    for key, owner in (("threshold", "classifier"), ("versus_threshold", "versus")):
        if (cut := at.get(key, record.get(key))) is not None:
            at[key] = (rules or {}).get((record[owner], cut), cut)
    place = {key: record.get(key) for key in _PLACE} | at
    words = {"classifier": "", "versus": "minus ", "period": "", "group": "", "level": ""}
    parts = (
        f"{words.get(k, k.replace('_', ' ') + ' ')}{v}" for k, v in place.items() if v is not None
    )
    return ", ".join([record["metric"], *parts])
