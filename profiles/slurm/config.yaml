# `evalcore run STUDY -- --profile slurm`. Each rule declares its threads, memory and minutes.
# sbatch reads SBATCH_PARTITION, SBATCH_ACCOUNT and SBATCH_QOS from the environment.
executor: cluster-generic
jobs: 100
# Memory and time grow with each attempt.
retries: 2
set-threads: {bootstrap: 8, sweep: 8}
latency-wait: 30
max-status-checks-per-second: 5
cluster-generic-submit-cmd: >-
  mkdir -p slurm && sbatch --parsable --no-requeue --job-name=evalcore-{rule}
  --cpus-per-task={threads} --mem={resources.mem_mb} --time={resources.runtime}
  --output=slurm/%x-%j.log
# squeue needs no accounting database. A job that it has forgotten has ended, and Snakemake then
# judges it by its output. Any other failure to ask is taken as a busy controller.
cluster-generic-status-cmd: >-
  sh -c 'case $(squeue --noheader --states=all --format=%T --jobs="$(echo "$0" | cut -d";" -f1)" 2>&1) in
  COMPLETED|*"Invalid job id"*|"") echo success;;
  BOOT_FAIL|CANCELLED|DEADLINE|FAILED|NODE_FAIL|OUT_OF_MEMORY|PREEMPTED|TIMEOUT) echo failed;;
  *) echo running;; esac'
cluster-generic-cancel-cmd: scancel
