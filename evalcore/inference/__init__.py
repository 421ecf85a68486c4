"""Samples, inferences and resampling: array code that knows no file, plan or outcome."""
