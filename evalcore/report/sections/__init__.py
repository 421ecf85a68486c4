"""The sections that any report can have, whatever its outcome and its analyses."""
