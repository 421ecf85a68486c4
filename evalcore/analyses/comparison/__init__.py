"""Comparing classifiers."""
