"""Comparing classifiers."""

OUTCOMES = ("binary",)
