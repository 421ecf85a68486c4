"""Where an audit's periods lie in time, as far as their names and dates tell."""

import math
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from datetime import date
from itertools import pairwise
from statistics import median_low

import numpy as np
import pandas as pd

from evalcore.analyses.audit.periods import MONTHS, place_in_time
from evalcore.inference.arrays import Bools

YEAR = 365.25
#: The days by which a period may lie off its place, as months differ and weekends move a day.
SLACK = 4
_YEAR = r"\d{4}"
#: How many periods a year has, by the letter before their number. Without one they are months.
_PER_YEAR = {"q": 4, "h": 2, "s": 2, "w": 52, "m": 12}


@dataclass(frozen=True)
class Timeline:
    #: Each period's place on a scale of whole numbers, and the usual step between two.
    places: Sequence[int]
    step: int
    #: The name of the period at a place.
    name: Callable[[int], str]
    #: The length of a step in days, and the last period's last day as an ordinal, if it is known.
    days: float
    end: float | None = None
    #: By how much a step may be longer than usual.
    slack: float = 0

    def missing(self, number: int) -> list[str]:
        """The periods that should lie between this one and the one before it."""
        before, place = self.places[number - 1], self.places[number]
        steps = math.ceil((place - before - self.slack) / self.step)
        return [self.name(before + self.step * count) for count in range(1, steps)]

    def days_before_end(self, number: int) -> float:
        return (self.places[-1] - self.places[number]) / self.step * self.days


def timeline(names: Sequence[str], last_days: Sequence[str | None], *, named: bool) -> Timeline:
    """`named` periods have the data's own names, and others are made from dates."""
    found = _of_days(names) or _of_years(names, named) or _of_counts(names)
    days = [date.fromisoformat(each).toordinal() if each else None for each in last_days]
    if not days[-1]:
        return found
    if found.end is not None:
        # A fiscal quarter may end after the calendar's.
        return replace(found, end=max(found.end, days[-1]))
    steps = [(b - a) for a, b in pairwise(days) if a and b and b > a]
    return replace(found, days=max(steps[-3:], default=found.days), end=days[-1])


def after_the_day(periods: pd.Series, days: pd.Series, day: date | None) -> Bools:
    """The rows that are dated after an audit's day or, without a date, whose period begins so."""
    later = np.zeros(len(periods), bool)
    if not day:
        return later
    dated = days.notna().to_numpy()
    if dated.any():
        later = days.to_numpy() > np.datetime64(day)
    names = sorted(periods[~dated].dropna().unique(), key=place_in_time)
    first_days = _first_days(names) if names else {}
    to_come = [name for name, first in first_days.items() if first > day.toordinal()]
    return later | (~dated & periods.isin(to_come).to_numpy())


def _first_days(names: Sequence[str]) -> dict[str, float]:
    """The earliest that each name can mean. Counts mean no day."""
    if time := _of_days(names):
        return dict(zip(names, time.places, strict=True))
    time = _of_years(names, named=True)
    if not (time and time.end):
        return {}
    # A fiscal year may begin in the year before.
    early = YEAR if names[0].lower().startswith("f") else SLACK
    last = time.end - time.days / time.step - early
    return {name: last - time.days_before_end(number) for number, name in enumerate(names)}


def _steps(places: Sequence[int]) -> list[int]:
    return [later - earlier for earlier, later in pairwise(places) if later > earlier]


def _of_days(names: Sequence[str]) -> Timeline | None:
    """Names such as 2025-03-31: month after month, or every so many days."""
    try:
        places = [date(*_day(name)).toordinal() for name in names]
    except ValueError:
        return None
    step = median_low(_steps(places) or [round(YEAR / 4)])
    slack = max(step / 2, SLACK)
    # Where the day is a period's first, the period ends a step later.
    end = places[-1] + (step - 1 if date.fromordinal(places[-1]).day == 1 else 0)
    return Timeline(places, step, lambda at: date.fromordinal(at).isoformat(), step, end, slack)


def _day(name: str) -> tuple[int, int, int]:
    found = re.fullmatch(rf"\D*({_YEAR})(?:\D(\d\d?)\D(\d\d?)|(\d\d)(\d\d))(?:[ T].*)?", name)
    if not found:
        raise ValueError(name)
    year, month, day = (int(part) for part in found.groups() if part)
    return year, month, day


def _of_years(names: Sequence[str], named: bool) -> Timeline | None:
    """A year, and perhaps a number within it: 2025, 2025Q3, 2025-07, 202507 or 2025-W31."""
    matches = [re.fullmatch(rf"(\D*)({_YEAR})(?:(\D*)(\d\d?))?(\D*)", name) for name in names]
    parts = [each.groups() for each in matches if each]
    if len(parts) < len(names):
        return None
    prefix, _, joint, digits, suffix = parts[0]
    counts = [int(each[3] or 1) for each in parts]
    letter = re.sub("[^a-z]", "", (joint or "").lower())[:1]
    yearly = _PER_YEAR.get(letter, max(12, *counts)) if digits else 1
    places = [int(each[1]) * yearly + count - 1 for each, count in zip(parts, counts, strict=True)]
    step = 1
    if yearly == 12 and named:
        # Quarters and years may be named by one of their months.
        common = math.gcd(*_steps(places)) or MONTHS["quarter"]
        step = next(months for months in (12, 6, 3, 1) if common % months == 0)

    def name(place: int) -> str:
        year, count = divmod(place, yearly)
        within = f"{joint}{count + 1:0{len(digits)}}" if digits else ""
        return f"{prefix}{year}{within}{suffix}"

    year, count = divmod(places[-1], yearly)
    end = date(year, 1, 1).toordinal() - 1 + (count + 1) * YEAR / yearly
    return Timeline(places, step, name, step * YEAR / yearly, end)


def _of_counts(names: Sequence[str]) -> Timeline:
    """Names such as 3 or week 12, which say nothing of the day."""
    numbers = [place_in_time(name) for name in names]
    if any(len(each) != 1 for each in numbers):
        return Timeline(range(len(names)), 1, str, YEAR / 4)
    places = [each[0] for each in numbers]
    steps = _steps(places)
    step = math.gcd(*steps) if len(steps) > 1 else 1
    return Timeline(places, step, lambda at: re.sub(r"\d+", str(at), names[0]), YEAR / 4)
