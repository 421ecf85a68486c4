"""Making Snakemake's Slurm plugin agree with the variables that Slurm's commands read."""

import os
import subprocess
from argparse import Namespace
from collections.abc import Mapping, Sequence
from importlib.util import find_spec
from itertools import pairwise
from pathlib import Path

from evalcore import resources
from evalcore.errors import EvalcoreError

#: Filters for a person's own listings. They would hide jobs from the plugin, or spare them.
_FILTERS = ("SQUEUE_", "SCANCEL_", "SACCT_", "SINFO_")
#: The plugin passes its own choice of these to sbatch, which would override the variable.
_RESOURCES = {"SBATCH_PARTITION": "slurm_partition", "SBATCH_ACCOUNT": "slurm_account"}


def with_bundled_profile(options: Sequence[str]) -> list[str]:
    """`--profile slurm` is the bundled one, unless the working folder has one of that name."""
    given = [part for each in options for part in each.split("=", each.startswith("--profile="))]
    for at, pair in enumerate(pairwise(given), 1):
        if pair == ("--profile", "slurm") and not any(Path("slurm").glob("*.yaml")):
            if not find_spec("snakemake_executor_plugin_slurm"):
                raise EvalcoreError(
                    "The Slurm profile needs a plugin. Install it with: "
                    "pip install snakemake-executor-plugin-slurm"
                )
            given[at] = str(resources.SLURM_PROFILE)
    return given


def environment(usual: Mapping[str, str]) -> dict[str, str]:
    """The variables with which jobs are looked for, and cancelled, where they were submitted."""
    kept = {name: value for name, value in usual.items() if not name.startswith(_FILTERS)}
    if cluster := kept.get("SBATCH_CLUSTERS") or kept.get("SLURM_CLUSTERS"):
        if "," in cluster or cluster == "all":
            raise EvalcoreError(
                f"Jobs would go to the clusters {cluster!r}, whose job numbers overlap. Name one "
                "cluster in SBATCH_CLUSTERS."
            )
        kept["SLURM_CLUSTERS"] = cluster
    return kept


def adjust(args: Namespace) -> None:
    """Complete Snakemake's parsed arguments from the environment and the cluster."""
    from snakemake.resources import Resources

    args.default_resources = args.default_resources or Resources.default("full")
    for variable, resource in _RESOURCES.items():
        if value := os.environ.get(variable):
            args.default_resources.setdefault(resource, value)
    # The plugin prefers sacct wherever it is installed, and waits for ever if it does not answer.
    if not _keeps_accounts():
        args.slurm_status_command = "squeue"


def _keeps_accounts() -> bool:
    try:
        asked = subprocess.run(["sacct", "--noheader", "--starttime=now"], capture_output=True)
    except FileNotFoundError:
        return False
    return asked.returncode == 0
