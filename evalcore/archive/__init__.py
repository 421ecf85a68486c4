"""Sealing a result, verifying it, and comparing two."""
