"""The formulas for a binary truth. Nothing here knows a file, a plan or a report."""
