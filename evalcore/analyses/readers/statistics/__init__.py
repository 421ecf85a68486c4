"""The formulas for a panel of readers."""
