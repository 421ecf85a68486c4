"""Proposing a role for each column of a file, from its name and its values."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from evalcore.cases import labels
from evalcore.cases.unnamed_splits import usual_split
from evalcore.errors import InputError, listed
from evalcore.files.column import Column
from evalcore.files.values import MISSING, mostly_numbers, numbers
from evalcore.inference.arrays import Floats
from evalcore.study.fields import label_form, one_line
from evalcore.study.schema import MOST_CLASSIFIERS

FEW = 20
_ID = "( ?(id|uid|no|nr|number|name|key))?"
#: Whole names, as `Profile.words` gives them. For each role, the likelier come first.
_NAMES = {
    "truth": [
        "(ground ?|is )?truth|y ?true|gt|(true|actual|gold|reference) (label|class|standard)",
        "(outcome|label|target|diagnosis|actual|observed|reference|default|fraud|y)s?",
        r"class|status|event|disease|bad|(is|has) \w+|\w+ (outcome|label|truth|flag)",
    ],
    "fingerprint": [r"(.* )?(sha ?\d*|md ?5|hash|checksum|digest|fingerprint)"],
    "subject": [f"(patient|subject|customer|client|person|participant|borrower|user){_ID}|mrn|pid"],
    "case": [
        f"(case|sample|image|specimen|accession|record|slide|lesion|file){_ID}|u?u?id",
        f"(exam|scan|study|loan|application|transaction|account|encounter|visit){_ID}",
    ],
    "split": ["(data ?)?(split|partition|subset)"],
    "site": [f"(site|hospital|cent(er|re)|clinic|institution|facility){_ID}"],
    "date": [r"(?!.*birth)(.* )?(date|datetime|timestamp)( .*)?"],
    "classifier": [f"(model|classifier|algorithm){_ID}"],
    "weight": ["(sampl(e|ing)|survey) weight"],
}
_SCORE = (
    r"(.* )?(p|pd|scores?|prob\w*|pred\w*|logits?|risk|confidence|output|rating|call|y ?hat)"
    r"\d*( .*)?"
)
_SUBGROUP = r"sex|gender|race|ethnicity|age (group|band)"


class Profile:
    """One column, from every file that has it."""

    def __init__(self, name: str, columns: Sequence[Column], decimal: str | None) -> None:
        self.name, self.columns, self._decimal = name, columns, decimal
        spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name)
        self.words = " ".join(re.findall(r"[^\W_]+", spaced.casefold()))

    @cached_property
    def distinct(self) -> int:
        return len(labels.Words(self.columns).spellings)

    @cached_property
    def labels(self) -> list[str]:
        """Its different labels, if they are few."""
        spellings = labels.Words(self.columns).spellings if self.distinct <= 5 * FEW else []
        forms = {label_form(spelling): one_line(spelling) for spelling in reversed(spellings)}
        found = sorted(label for form, label in forms.items() if form not in MISSING)
        return found if len(found) <= FEW else []

    @property
    def unique(self) -> bool:
        return self.distinct == sum(len(column.rows) for column in self.columns)

    @property
    def zero_one(self) -> bool:
        return set(map(label_form, self.labels)) == {"0", "1"}

    @cached_property
    def numeric(self) -> bool:
        return bool(self.labels or self.distinct > FEW) and mostly_numbers(self.columns)

    @cached_property
    def values(self) -> Floats:
        """Empty if they cannot be read without the user's help."""
        try:
            return numbers(self.columns, self._decimal) if self.numeric else np.empty(0)
        except InputError:
            return np.empty(0)

    @property
    def shares(self) -> bool:
        """Whether its numbers lie in 0 to 1, and not only at the ends."""
        values = self.values[~np.isnan(self.values)]
        return bool(((values >= 0) & (values <= 1)).all() and (values % 1).any())


@dataclass
class Proposal:
    truth: Profile
    roles: dict[str, Profile]
    #: A classifier's column or, for class probabilities, the column of each label.
    classifiers: dict[str, Profile | dict[str, Profile]]
    subgroups: list[Profile]
    #: Columns without a role, which could be scores or subgroups.
    spare: list[Profile]


def propose(profiles: list[Profile], source: str, truth_column: str | None) -> Proposal:
    free = list(profiles)

    def take(fits: Callable[[Profile], object]) -> Profile | None:
        found = next(filter(fits, free), None)
        if found:
            free.remove(found)
        return found

    def by_name(role: str, fits: Callable[[Profile], object] = bool) -> Profile | None:
        named = [p for name in _NAMES[role] for p in free if re.fullmatch(name, p.words)]
        best = next(filter(fits, named), None)
        return take(lambda p: p is best)

    truth = take(lambda p: p.name == truth_column) or by_name("truth", lambda p: p.labels)
    found = {
        "split": take(lambda p: p.labels and all(map(usual_split, p.labels))) or by_name("split"),
        **{role: by_name(role) for role in ("fingerprint", "subject", "case", "site", "date")},
        "weight": by_name("weight", lambda p: p.numeric),
    }
    found["case"] = found["case"] or take(lambda p: p.words.endswith(" id") and p.unique)
    # A column named "model" may be the scanner's, unless cases repeat.
    unit = found["case"] or found["subject"]
    found["classifier"] = by_name("classifier", lambda p: p.labels and unit and not unit.unique)
    if found["classifier"] and not found["case"]:
        found["case"], found["subject"] = unit, None
    subgroups = [p for p in free if re.fullmatch(_SUBGROUP, p.words) and len(p.labels) > 1]
    free = [p for p in free if p not in subgroups]
    binary = [p for p in free if len(p.labels) == 2 and not re.fullmatch(_SCORE, p.words)]
    truth = truth or take(lambda p: [p] == binary)
    if not truth:
        raise InputError(
            f"{source}: it is not clear which of {listed(p.name for p in binary or profiles)} "
            "holds the true classes. Name it with --truth."
        )
    classifiers = _classifiers(free, truth)
    if not classifiers:
        raise InputError(f"{source}: no column looks like scores. Add a column of numbers.")
    used = [p for c in classifiers.values() for p in (c.values() if isinstance(c, dict) else [c])]
    if long := found["classifier"]:
        classifiers = dict.fromkeys(long.labels, next(iter(classifiers.values())))
    roles = {role: profile for role, profile in found.items() if profile}
    return Proposal(truth, roles, classifiers, subgroups, [p for p in free if p not in used])


def _classifiers(free: list[Profile], truth: Profile) -> dict[str, Profile | dict[str, Profile]]:
    """Columns named like scores or holding shares; failing those, any numbers."""
    classes = set(map(label_form, truth.labels))

    def calls(profile: Profile) -> bool:
        forms = set(map(label_form, profile.labels))
        return bool(forms) and (forms <= classes or forms <= {"yes", "no"} or profile.zero_one)

    named = [p for p in free if re.fullmatch(_SCORE, p.words) and (p.numeric or calls(p))]
    counters = r"(.* )?(id|index|row|unnamed \d+)"
    scores = (
        named
        or [p for p in free if p.shares]
        or [p for p in free if p.numeric and not re.fullmatch(counters, p.words)]
    )
    found: dict[str, Profile | dict[str, Profile]] = {}
    for stem, columns in _class_probabilities(free, truth).items():
        found[stem] = columns
        scores = [p for p in scores if p not in columns.values()]
    found |= {p.name: p for p in scores}
    return dict(list(found.items())[:MOST_CLASSIFIERS])


def _class_probabilities(free: list[Profile], truth: Profile) -> dict[str, dict[str, Profile]]:
    """Columns that add up to 1, with one stem and each label, like `p_cancer` and `p_normal`."""
    stems: dict[str, dict[str, Profile]] = {}
    for profile in free:
        for label in sorted(truth.labels, key=len, reverse=True):
            for form in (label, label_form(label)):
                ending = re.fullmatch(rf"(.*?)[\W_]*{re.escape(form)}\W?", profile.name, re.I)
                if ending and not any(profile in group.values() for group in stems.values()):
                    stems.setdefault(ending[1] or "model", {})[label] = profile
    return {
        stem: group
        for stem, group in stems.items()
        if len(group) == len(truth.labels) > 1
        and len({len(p.values) for p in group.values()}) == 1
        and all(p.shares for p in group.values())
        and not (np.abs(sum(p.values for p in group.values()) - 1) > 0.005 * len(group)).any()
    }
