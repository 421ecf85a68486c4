"""From users' files to the canonical tables."""
