"""What the commands print, of which features supply the most."""

import re
import subprocess
import sys
from types import SimpleNamespace

from evalcore.cli import terminal
from tests.support.forging import said
from tests.support.studies import evaluate, scored


def printed(results, files, folder, capsys):
    terminal.show_outcome(SimpleNamespace(results=results, problems=[], files=files), folder)
    return capsys.readouterr().out.splitlines()


def test_a_run_prints_figures_then_verdicts_then_files(tmp_path, capsys):
    # Of the 16 pairs, 14 are in order; 3 of 4 positives and all 4 negatives are called rightly.
    results = evaluate(
        scored([2, 4, 5, 6], [0, 1, 3, 3.5]),
        classifiers={"[red]a": {"score": "s", "threshold": 4}},
        criteria=[{"metric": "auc", "above": 0.99}],
    )
    lines = printed(results, ["report.docx", "report.html"], tmp_path, capsys)
    assert lines[1] == "Test set: 8 cases, 4 positive and 4 negative"
    assert re.split("  +", lines[2].strip()) == [
        *("Classifier", "AUC (95% CI)", "Sensitivity", "Specificity")
    ]
    assert re.sub(r"\s+\(.*?\)", "", lines[3]).split() == ["[red]a", "0.875", "75.0%", "100.0%"]
    assert lines[4].startswith("Not met 1: auc of [red]a; limit 0.")
    assert lines[-2:] == [f"Report: {tmp_path / name}" for name in ("report.html", "report.docx")]


def test_a_features_private_file_is_not_taken_for_rows_at_fault(tmp_path, capsys):
    results, name = evaluate(scored([2, 4], [1, 3])), "private/resampling_plan.csv"
    assert printed(results, [name], tmp_path, capsys)[-2:] == [
        "",
        f"Resampling plan: {tmp_path / name}",
    ]


def test_help_has_the_features_commands_and_causes_of_exit_4():
    words = " ".join(said("--help", expect=0).split())
    assert re.search("qualify .* samplesize .* simulate ", words)
    assert "4 a criterion is not met, or an audit has a red light; 5" in words


def test_help_loads_no_library_but_the_parser():
    command = [sys.executable, "-X", "importtime", "-m", "evalcore", "--help"]
    log = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    loaded = {line.rpartition("|")[2].strip() for line in log.splitlines()}
    assert "typer" in loaded
    assert loaded.isdisjoint({"numpy", "snakemake", "pydantic", "jinja2", "yaml"})
