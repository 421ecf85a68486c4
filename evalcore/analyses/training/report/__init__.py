"""The error from training in a report."""
