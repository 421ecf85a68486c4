"""What each release changed in criteria. Their intervals change with those of their figures."""

from evalcore.archive.comparing.releases import Change

CHANGES = (
    Change("0.2.0", "further results", "added", ("design.acceptance",)),
    Change(
        "0.4.0",
        "criteria where hygiene fails",
        "added",
        ("criteria",),
        where={"tested": ("False",), "n": ("",)},
    ),
)
