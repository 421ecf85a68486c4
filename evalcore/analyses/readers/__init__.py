"""Studies in which several readers score the same cases."""

OUTCOMES = ("binary",)
