"""Which differences from another release's result are due to what has changed between the two."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator
from fnmatch import fnmatchcase
from statistics import NormalDist
from typing import Any

from evalcore.archive.comparing.agreement import ABSENT, Difference, Place, identities, paired
from evalcore.archive.comparing.releases import (
    CHANGES,
    Change,
    FieldPatterns,
    Json,
    Patterns,
    Trait,
    number_of,
)
from evalcore.archive.comparing.wording import figures_in, wording
from evalcore.archive.extension import features
from evalcore.results.format1 import read_verdict
from evalcore.results.result import STATUS, verdict_word
from evalcore.study.options import TOO_SMALL
from evalcore.study.schema import Study

#: Of the Monte Carlo error. A report has hundreds of figures, and none may be accused by chance.
STANDARD_ERRORS = 5
_PROSE = ("title", "message", "why", "remedy", "needs", "note")
_LIMITS = {"lower": -1, "upper": 1}
_NORMAL = NormalDist()


def declared_changes() -> list[Change]:
    """Oldest first. Where several cover a value, the last is the one that `verify` names."""
    every = [*CHANGES, *(change for feature in features() for change in feature.changes)]
    return sorted(every, key=lambda change: number_of(change.release))


class Allowances:
    """Judges differences for an `Agreement`, and keeps count of those that it has explained."""

    def __init__(self, release: str, study: Study | None, fresh: Json | None) -> None:
        """The plan and the recomputed results are None if this release refuses them."""

        def has(trait: Trait) -> bool:
            return bool(study and fresh and trait(study, fresh))

        self.changes = [
            change
            for change in declared_changes()
            if number_of(change.release) > number_of(release)
            and (not change.traits or any(map(has, change.traits)))
        ]
        self.design: Json = fresh["design"] if fresh else {}
        #: By release and name of a change, how many values could not be compared.
        self.uncompared = Counter[tuple[str, str]]()
        self.redrawn = self.reworded = 0
        #: The verdicts that would be others today.
        self.verdicts: list[str] = []

    def __call__(self, difference: Difference) -> bool:
        covering = defaultdict(list)
        for change in self.changes:
            if _covers(change, difference.place):
                covering[change.effect].append(change)
        changed = covering["changed"]
        if difference.old is ABSENT and difference.new in (None, [], {}):
            return True
        if difference.old is ABSENT and covering["added"]:
            self.verdicts += _new_alarm(difference)
            return True
        if difference.new is ABSENT and covering["removed"]:
            return self._excuse(covering["removed"][-1], difference)
        # In a fixed order, another verdict on one criterion decides whether the next is tested.
        if self.verdicts and difference.place.path in ("criteria.tested", "criteria.met"):
            self.verdicts += _other_verdict(difference, self.design)
            return True
        same_estimate = all(each.fields and "estimate" not in each.fields for each in changed)
        if changed and (not same_estimate or _keeps_its_side(difference)):
            return self._excuse(changed[-1], difference)
        if covering["redrawn"]:
            close = within_monte_carlo_error(difference, self.design)
            if close is None:
                return self._excuse(covering["redrawn"][-1], difference)
            self.redrawn += close
            return close
        reworded = _is_reworded(difference)
        self.reworded += reworded
        return reworded

    def _excuse(self, change: Change, difference: Difference) -> bool:
        self.uncompared[change.release, change.name] += 1
        self.verdicts += _other_verdict(difference, self.design)
        return True

    def added(self, name: str) -> bool:
        """Whether a published file, or a key of the results, came after the release."""
        whole = (each for each in self.changes if each.effect == "added" and not each.where)
        return any(_covers(change, Place(path=name)) for change in whole if not change.unless)


def _fits(text: str, patterns: Patterns) -> bool:
    return any(fnmatchcase(text, pattern) for pattern in patterns)


def _is_among(record: Json, records: FieldPatterns) -> bool:
    return all(
        _fits("" if record.get(name) is None else str(record[name]), patterns)
        for name, patterns in records.items()
    )


def _covers(change: Change, place: Place) -> bool:
    inside = [f".{name}" for name in change.fields] or [""]
    ends = [part + name + rest for part in change.parts for name in inside for rest in ("", ".*")]
    return (
        _fits(place.path, tuple(ends))
        and _is_among(place.record, change.where)
        and not (change.unless and _is_among(place.record, change.unless))
    )


def _last_key(difference: Difference) -> str:
    return difference.place.path.rpartition(".")[2]


def _is_reworded(difference: Difference) -> bool:
    """The same words around other figures are no rewording."""
    old, new = difference.old, difference.new
    if _last_key(difference) not in _PROSE or ABSENT in (old, new):
        return False
    if isinstance(old, str) and isinstance(new, str):
        return wording(old) != wording(new) or figures_in(old) == figures_in(new)
    return isinstance(old, str | None)


def _keeps_its_side(difference: Difference) -> bool:
    """Whatever the method, a limit does not cross the estimate."""
    sign, estimate = _LIMITS.get(_last_key(difference)), difference.place.record.get("estimate")
    limits = difference.old, difference.new
    if not (sign and all(isinstance(each, int | float) for each in (estimate, *limits))):
        return True
    old, new = (sign * (limit - estimate) for limit in limits)
    return bool(old > -1e-9 or new <= 0 or difference.place.record["method"] in ("bca", "bound"))


def _quantile_error(tail: float, replicates: int) -> float:
    """Of a bootstrap quantile with this tail beyond it, in standard errors of the figure.

    The first term is the variance of a normal sample's quantile. The second is that of BCa's bias
    correction, a share near one half on the normal scale, which enters the quantile twice.
    """
    density = _NORMAL.pdf(_NORMAL.inv_cdf(tail))
    return math.sqrt((tail * (1 - tail) / density**2 + 2 * math.pi) / replicates)


def _limit_error(record: Json, tail: float, replicates: int) -> float:
    z = -_NORMAL.inv_cdf(tail)
    near, far = sorted(abs(record[end] - record["estimate"]) for end in _LIMITS)
    se = record.get("se") or (near + far) / (2 * z)
    # BCa may take a skewed figure's limit from among the last few replicates.
    beyond = max(min(_NORMAL.cdf(-far / se), tail), 1 / replicates)
    return float(max(se, far / z) * _quantile_error(beyond, replicates))


def within_monte_carlo_error(difference: Difference, design: Json) -> bool | None:
    """Whether two sets of replicates could differ so. None if that is not known.

    Every scale is taken from the recomputed record, so a stored one cannot widen its own room.
    """
    old, new, record = difference.old, difference.new, difference.place.record
    if not all(type(each) in (int, float) for each in (old, new)):
        return None
    replicates, tail = design["replicates"], (1 - design["level"]) / 2
    replicates -= record.get("replicates_dropped") or 0
    # Both sides have the error.
    room = STANDARD_ERRORS * math.sqrt(2)
    fewest = max(min(record["positives"], record["n"] - record["positives"]), 1)
    # With few cases, a few odd replicates can move a limit or a spread by any amount.
    outside = None if fewest < TOO_SMALL else False
    match _last_key(difference):
        case "lower" | "upper" if None not in (record.get("lower"), record.get("upper")):
            # A figure moves in steps of up to one case of the smaller class.
            most = room * _limit_error(record, tail, replicates) + 1 / fewest
            return True if abs(old - new) <= most else outside
        case "se":
            # A standard deviation's own error, allowing for a kurtosis of 9.
            return True if abs(old - new) <= room * new * math.sqrt(2 / replicates) else outside
        case "p" if 0 <= old <= 1:
            tails = [max(p / 2, 1 / (replicates + 1)) for p in (old, new)]
            gap = abs(_NORMAL.inv_cdf(tails[0]) - _NORMAL.inv_cdf(tails[1]))
            return gap <= room * _quantile_error(max(tails), replicates)
        case "replicates_dropped":
            return bool(abs(old - new) <= room * math.sqrt(new + STANDARD_ERRORS))
    return None


def _other_verdict(difference: Difference, design: Json) -> Iterator[str]:
    place, old, new = difference.place, difference.old, difference.new
    subject = place.name.rpartition(".")[0]
    if ABSENT in (old, new):
        yield from _new_alarm(difference)
    elif place.path == "criteria.met":
        was = "Met" if old else "not met"
        yield f"{subject} was {was}, and is {verdict_word(read_verdict(place.record, design))}"
    elif place.path == "checks.status":
        yield f"{subject} was {STATUS[old] if old in list(STATUS) else old}, and is {STATUS[new]}"
    elif any(place.path in feature.verdict_fields for feature in features()):
        yield f"{subject} was {old}, and is {new}"


def other_comparisons(stored: Json, fresh: Json) -> Iterator[str]:
    """Verdicts on differences. They are the primary record's, whose method may be another today."""
    old, new = ([r for r in each.get("estimates", ()) if r["primary"]] for each in (stored, fresh))
    for label, was, now in paired(old, new, identities()["estimates"]):
        for claim in ("superior", "non_inferior") if ABSENT not in (was, now) else ():
            if was.get(claim) is not None and was[claim] != bool(now[claim]):
                before, today = ("shown" if each[claim] else "not shown" for each in (was, now))
                yield f"estimates{label}.{claim} was {before}, and is {today}"


def _new_alarm(difference: Difference) -> Iterator[str]:
    """Of a check, or a feature's verdict, that the release lacked."""
    record: Any = difference.new
    if difference.place.path not in identities() or record is ABSENT:
        return
    if record.get("status") in ("fail", "warn"):
        yield f"{difference.place.name} is new, and is {STATUS[record['status']]}"
    for feature in features():
        if word := feature.alarm(record):
            yield f"{difference.place.name} is new, and is {word}"
