"""Checking a stored result's pages, tables and figures against its results."""
