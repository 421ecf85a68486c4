"""One yes-or-no truth per row."""
