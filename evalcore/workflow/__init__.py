"""Running the stages: cache keys, Snakemake, and the output folder."""
