"""One folder for each kind of truth."""
