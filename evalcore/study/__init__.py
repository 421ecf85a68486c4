"""The study file: its schema, and loading it."""
