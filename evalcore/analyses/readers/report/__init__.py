"""A panel of readers in a report."""
