"""Performance in subgroups, and the differences between them."""

OUTCOMES = ("binary",)
