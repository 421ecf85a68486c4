"""Comparing stored results with recomputed ones, within and across releases."""
