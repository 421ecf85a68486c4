# `evalcore run STUDY -- --profile slurm`. Each rule declares its threads, memory and minutes.
executor: slurm
jobs: 100
# Memory and time grow with each attempt.
retries: 2
slurm-no-requeue: true
max-threads: 8
latency-wait: 30
# Most jobs take seconds, and the plugin would first ask after 40.
slurm-init-seconds-before-status-checks: 5
seconds-between-status-checks: 5
