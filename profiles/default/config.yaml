# Snakemake needs a writable home before it reads the Snakefile, so one stands in from here.
__use_yte__: true
__definitions__:
  - from evalcore.pipeline import home
  - home.stand_in()
# A job in a thread starts in milliseconds; in a process of its own it takes two seconds.
force-use-threads: true
scheduler: greedy
# evalcore holds a system lock on the output folder, which a killed run does not leave behind.
nolock: true
rerun-incomplete: true
# Outputs are named by a key of their content, so Snakemake's own records need trigger nothing.
rerun-triggers: mtime
