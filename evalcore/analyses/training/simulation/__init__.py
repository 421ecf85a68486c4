"""`evalcore simulate`: experiments on validation in which the truth is known."""
