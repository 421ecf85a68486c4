"""Pure array code. Nothing here knows about files, plans or reports."""
