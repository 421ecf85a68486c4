"""What each release changed in a result. `verify` excuses these differences, and no others.

An entry should cover as little as it can: whatever it covers, a forger who claims the release
before it can edit, and be told only that it could not be checked.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

Patterns = tuple[str, ...]
#: Each named field of a record, as text, fits one of its patterns. A null field is empty text.
Records = Mapping[str, Patterns]
#: Rows that share a subject or case; a column of subjects, even if none recurs; weights; an audit.
Trait = Literal["clusters", "subjects", "weights", "audit"]


@dataclass(frozen=True)
class Change:
    """Patterns are the shell's. Several entries may share a name."""

    #: The first release that has it.
    release: str
    #: What a reader calls it.
    name: str
    #: `changed` may differ in any way, `added` is absent before the release, and `redrawn` must
    #: agree within the bootstrap's Monte Carlo error.
    effect: Literal["changed", "added", "redrawn"]
    #: Keys of `results.json`, nested ones joined by dots, or the names of published files.
    parts: Patterns
    #: The fields of those parts, or of their records. Without any, all of them and whole records.
    fields: Patterns = ()
    #: Only these records, as they are recomputed.
    where: Records = field(default_factory=dict)
    #: But not these.
    unless: Records = field(default_factory=dict)
    #: Only in studies with one of these.
    traits: tuple[Trait, ...] = ()


SET = ("?*",)
FIGURES = ("estimates", "criteria")
#: An interval, and all that follows from it.
INTERVAL = (
    *("lower", "upper", "se", "df", "p", "p_adjusted", "p_one_sided", "method", "note"),
    *("superior", "non_inferior", "limit", "worst_case", "met"),
)
BOOTSTRAP = ("bca", "percentile")
#: Other software's methods, which are what they are unless a plan makes one the primary.
CLASSICAL = (
    *("delong", "obuchowski", "hanley_mcneil", "jackknife", "wald", "clopper_pearson", "jeffreys"),
    *BOOTSTRAP,
)
SECONDARY: Records = {"primary": ("False",), "method": CLASSICAL}

CHANGES: tuple[Change, ...] = (
)
