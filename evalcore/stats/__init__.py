"""Conversions between descriptions of an operating point, for use from Python."""
