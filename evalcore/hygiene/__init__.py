"""Checks that the test set can support a claim. One check is one function."""
