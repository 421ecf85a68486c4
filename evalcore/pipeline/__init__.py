"""The steps of a run, their cache keys, Snakemake, and publishing."""
