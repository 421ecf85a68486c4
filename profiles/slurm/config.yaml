# `evalcore run STUDY -- --profile slurm`. Each rule declares its threads, memory and minutes.
# sbatch reads SBATCH_PARTITION, SBATCH_ACCOUNT and SBATCH_QOS from the environment.
# Snakemake tries each value as a file name, so keep each under 255 characters.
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
  sh -c 'case $(squeue -h -t all -o %t -j "${0%%;*}" 2>&1) in
  CD|*"Invalid job id"*|"") echo success;; BF|CA|DL|F|NF|OOM|PR|TO) echo failed;;
  *) echo running;; esac'
cluster-generic-cancel-cmd: scancel
