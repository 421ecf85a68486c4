"""From the bytes of users' files to columns."""
