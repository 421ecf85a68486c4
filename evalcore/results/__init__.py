"""Typed records, their stored format, and queries on them."""
