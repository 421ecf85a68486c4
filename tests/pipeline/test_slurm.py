"""What is settled before Snakemake's Slurm plugin starts. docs/cluster.md tries a real Slurm."""

from argparse import Namespace

import pytest

from evalcore.errors import EvalcoreError
from evalcore.pipeline import slurm


def test_jobs_are_looked_for_where_they_are_submitted():
    usual = {"SBATCH_CLUSTERS": "far", "SQUEUE_PARTITION": "gpu", "SCANCEL_STATE": "PD", "A": "1"}
    assert slurm.environment(usual) == {"SBATCH_CLUSTERS": "far", "SLURM_CLUSTERS": "far", "A": "1"}


def test_several_clusters_are_refused():
    with pytest.raises(EvalcoreError, match="Name one"):
        slurm.environment({"SBATCH_CLUSTERS": "near,far"})


@pytest.mark.parametrize(("sacct_exit", "status_command"), [(0, "sacct"), (1, "squeue")])
def test_the_partition_and_the_status_command_follow_the_site(
    tmp_path, monkeypatch, sacct_exit, status_command
):
    (tmp_path / "sacct").write_text(f"#!/bin/sh\nexit {sacct_exit}\n")
    (tmp_path / "sacct").chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setenv("SBATCH_PARTITION", "long")
    args = Namespace(default_resources=None, slurm_status_command="sacct")
    slurm.adjust(args)
    assert args.default_resources["slurm_partition"].value == "long"
    assert args.slurm_status_command == status_command
