"""What each release changed in the figures of subgroups."""

from evalcore.archive.comparing.releases import (
    DIFFERENCES,
    ESTIMATES,
    INTERVAL,
    PRIVACY,
    SET,
    Change,
    FieldPatterns,
    has_withheld,
)
from evalcore.outcomes.binary.changes import CHOSEN, SECONDARY, has_chosen_intervals

_TESTS: FieldPatterns = {"metric": ("*_heterogeneity",)}
_LEVELS: FieldPatterns = {"level": SET}
CHANGES = (
    Change(
        "0.4.0",
        DIFFERENCES,
        "changed",
        ESTIMATES,
        INTERVAL,
        where={"metric": ("*_difference",)},
        unless=SECONDARY,
    ),
    Change("0.4.0", DIFFERENCES, "changed", ESTIMATES, ("estimate", *INTERVAL), where=_TESTS),
    # A level that the chosen method gives no interval is left out of the test.
    Change(
        "0.4.0",
        CHOSEN,
        "changed",
        ESTIMATES,
        ("n", "positives"),
        where=_TESTS,
        traits=(has_chosen_intervals,),
    ),
    Change(
        "0.4.0",
        PRIVACY,
        "removed",
        ("estimates", "confusion"),
        where=_LEVELS,
        traits=(has_withheld,),
    ),
    Change(
        "0.4.0",
        PRIVACY,
        "changed",
        ESTIMATES,
        ("p_adjusted",),
        where=_LEVELS,
        traits=(has_withheld,),
    ),
    Change("0.4.0", PRIVACY, "changed", ESTIMATES, where=_TESTS, traits=(has_withheld,)),
)
