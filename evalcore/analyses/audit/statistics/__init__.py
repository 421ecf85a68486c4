"""The audit's formulas."""
