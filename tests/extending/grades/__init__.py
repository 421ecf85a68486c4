"""An outcome to copy: one of several classes, which each classifier calls by its name."""
