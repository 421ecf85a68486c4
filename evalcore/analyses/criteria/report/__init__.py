"""Verdicts in a report, and the appendices of a dossier."""
