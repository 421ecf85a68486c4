"""The sections and plots for a binary truth."""
