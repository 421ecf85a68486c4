"""Resampling plans, and what refits say of a training procedure."""
