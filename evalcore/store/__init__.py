"""The output folder, the cache and stored results."""
