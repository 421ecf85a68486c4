"""Subgroups in a report."""
