"""Classifiers that evalcore fits, and the error that comes from training."""

OUTCOMES = ("binary",)
