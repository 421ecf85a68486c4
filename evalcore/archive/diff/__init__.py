"""`evalcore diff`."""
