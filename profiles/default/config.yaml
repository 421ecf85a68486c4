# A job in a thread starts in milliseconds; in a process of its own it takes two seconds.
force-use-threads: true
scheduler: greedy
# evalcore holds a system lock on the output folder, which a killed run does not leave behind.
nolock: true
rerun-incomplete: true
# Outputs are named by a key of their content, so Snakemake's own records are not needed.
rerun-triggers: mtime
drop-metadata: true
