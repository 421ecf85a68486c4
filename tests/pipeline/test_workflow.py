"""The command, the cache and the output folder."""

import hashlib
import json
import os
import re
import shutil

import pandas as pd
import pytest

from evalcore import resources
from evalcore.pipeline.pipeline import Pipeline
from evalcore.pipeline.plan import Options, Plan
from evalcore.store.folder import Folder
from tests.support.commands import command, published, run, snakemake
from tests.support.results import find
from tests.support.studies import FOUR_CASES, SIMULATED_PLAN, plan, scored, simulated, write_study

ANALYSES = {"metrics", "compare", "bootstrap"}
PAGES = {"document", "html", "workbook"}
EVERYTHING = {"ingest", "hygiene", *ANALYSES, "results", "tables", "figures", *PAGES}


def jobs_run(study, *args, **options):
    """The steps that Snakemake ran, from its log."""
    log = Folder(study.parent / "out").log
    log.unlink(missing_ok=True)
    run(study, *args, **options)
    found = (
        re.findall(r"Finished jobid: \d+ \(Rule: (\w+)\)", log.read_text()) if log.exists() else []
    )
    return set(found) - {"rendered"}


def test_as_a_snakemake_module(tmp_path):
    write_study(tmp_path, FOUR_CASES, plan())
    (tmp_path / "Snakefile").write_text(
        f"module evalcore:\n    snakefile: {str(resources.SNAKEFILE)!r}\n"
        "    config: {'study': 'study.yaml', 'output': 'report'}\n"
        "use rule * from evalcore as evalcore_*\n"
    )
    snakemake("--force-use-threads", cwd=tmp_path)
    results = json.loads((tmp_path / "report" / "results.json").read_bytes())
    assert find(results, "auc")["estimate"] == 0.75


def test_snakemake_alone_publishes_findings_and_exits_1(tmp_path):
    study = write_study(tmp_path, scored([1, 2], []), plan())
    done = snakemake("-s", resources.SNAKEFILE, "--configfile", study, cwd=tmp_path, expect=1)
    assert "A hygiene check failed" in done.stderr
    assert b"Hygiene findings only" in published(tmp_path / "results" / "study")["report.html"]


def test_a_change_reruns_what_depends_on_it_and_no_more(tmp_path):
    frame, keys = simulated(), dict(SIMULATED_PLAN)
    study = write_study(tmp_path, frame, keys)
    assert jobs_run(study, pdf=True) == EVERYTHING | {"pdf"}
    first = published(tmp_path / "out")
    assert jobs_run(study, pdf=True) == set()
    assert not (tmp_path / "out" / "previous").exists()

    keys["title"] = "Another title"
    assert jobs_run(write_study(tmp_path, None, keys), pdf=True) == {*PAGES, "pdf"}
    assert published(tmp_path / "out" / "previous") == first

    shuffled = frame.sample(frac=1, random_state=1).assign(unused=1)
    assert jobs_run(write_study(tmp_path, shuffled, keys)) == {"ingest", "hygiene", *PAGES}
    assert published(tmp_path / "out")["results.json"] == first["results.json"]
    assert not (tmp_path / "out" / "report.pdf").exists()
    assert published(tmp_path / "out" / "previous" / "earlier" / "1") == first

    keys["intervals"] = {"seed": 2}
    assert jobs_run(write_study(tmp_path, None, keys)) == EVERYTHING - {"ingest", "hygiene"}


def test_new_bytes_under_an_old_mtime_are_seen(tmp_path):
    study, data = write_study(tmp_path, FOUR_CASES, plan()), tmp_path / "scores.csv"
    assert find(run(study), "auc")["estimate"] == 0.75
    before = data.stat()
    write_study(tmp_path, FOUR_CASES.assign(y=1 - FOUR_CASES.y), plan())
    os.utime(data, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert data.stat().st_size == before.st_size
    assert jobs_run(study) == EVERYTHING - {"compare"}
    assert find(run(study), "auc")["estimate"] == 0.25


def test_damaged_files_are_made_again(tmp_path):
    study, out = write_study(tmp_path, FOUR_CASES, plan()), tmp_path / "out"
    run(study)
    expected = published(out)
    for pattern in ("ingest/*/scores.parquet", "html/*/report.html", "metrics/*/receipt.json"):
        [path] = (out / ".cache").glob(pattern)
        path.write_bytes(path.read_bytes()[:40])
    (out / "results.json").write_text("edited")
    run(study)
    assert published(out) == expected
    assert (out / "previous" / "results.json").read_text() == "edited"
    shutil.rmtree(out / ".cache")
    run(study)
    assert published(out) == expected


def test_a_run_refused_by_the_lock_touches_nothing(tmp_path):
    study, out = write_study(tmp_path, FOUR_CASES, plan()), tmp_path / "out"
    run(study)
    expected = published(out)
    with Folder(out).locked():
        for keys in (plan(title="New"), plan(titel="Misspelt")):
            done = command("run", write_study(tmp_path, None, keys), "-o", out, expect=1)
            assert "Another run" in done.stderr
    assert published(out) == expected


def test_a_folder_of_other_files_is_refused(tmp_path):
    study = write_study(tmp_path, FOUR_CASES, plan())
    expected = sorted(tmp_path.iterdir())
    assert "empty output folder" in command("run", study, "-o", tmp_path, expect=2).stderr
    assert sorted(tmp_path.iterdir()) == expected


@pytest.mark.parametrize(
    ("data", "keys", "message"),
    [
        ("y,s\n1,high\n", plan(), "row 2 ('high'). Correct the value"),
        (FOUR_CASES, plan(titel="x"), "Did you mean 'title'"),
        (None, plan(data="gone.csv"), "gone.csv does not exist"),
    ],
)
def test_bad_input_exits_2_and_leaves_nothing_old_in_place(tmp_path, data, keys, message):
    out = tmp_path / "out"
    run(write_study(tmp_path, FOUR_CASES, plan()))
    expected = published(out)
    study = write_study(tmp_path, data, keys)
    said = command("run", study, "-o", out, expect=2).stderr
    assert message in said
    assert str(out / "previous") in said
    assert published(out) == {}
    assert published(out / "previous") == expected
    assert message in command("check", study, expect=2).stderr


def test_a_failed_gate_exits_3_and_keeps_identifiers_private(tmp_path):
    frame = scored(
        [1, 2], [0], patient=["MRN-771", "MRN-771", "MRN-772"], split=["train", "test", "test"]
    )
    keys = plan(columns={"subject": "patient", "split": "split"}, data=str(tmp_path / "scores.csv"))
    study = write_study(tmp_path, frame, keys)
    assert jobs_run(study, expect=3) == EVERYTHING - ANALYSES
    assert run(study, expect=3)["estimates"] == []
    files = published(tmp_path / "out")
    assert b"scores.csv,2,MRN-771,train" in files.pop("private/subject_overlap.csv")
    assert files["private/.gitignore"] == b"*\n"
    assert b"private" not in files["manifest.json"]
    assert b"AUC" not in files["report.html"]
    for content in files.values():
        assert b"MRN-77" not in content
        assert str(tmp_path).encode() not in content


def test_the_leaky_demo_stops_at_the_gate(tmp_path):
    command("demo", "leaky", "--no-pdf", "-o", tmp_path, expect=3)
    files = published(tmp_path)
    results = json.loads(files["results.json"])
    failed = {each["id"]: each["count"] for each in results["checks"] if each["status"] == "fail"}
    frame = pd.read_csv(resources.EXAMPLES / "leaky.csv")
    train, test = (set(frame.patient[frame.split == split]) for split in ("train", "test"))
    planted = {"fingerprint_overlap": 6, "threshold_source": 1, "development_steps": 1}
    assert failed == {"subject_overlap": len(train & test), **planted}
    assert results["estimates"] == []
    public = b"".join(content for name, content in files.items() if not name.startswith("private/"))
    assert not any(name.encode() in public for name in [*frame.image, *frame.sha256])


def test_joined_files_are_hashed_counted_and_published_without_their_paths(tmp_path):
    other, out = tmp_path / "other.csv", tmp_path / "study" / "out"
    other.write_text("id,s\nd,1\nc,2\nb,3\na,4\nMRN-9,5\n")
    keys = plan({"file": str(other)}, columns={"case": "id"})
    study = write_study(tmp_path / "study", FOUR_CASES.assign(id=list("abcd")), keys)
    assert find(run(study), "auc")["estimate"] == 1
    files = published(out)
    assert files.pop("private/unmatched.csv").endswith(b"other.csv,6\n")
    assert b"Not joined" in files["report.html"]
    assert not any(str(tmp_path).encode() in content for content in files.values())
    other.write_text("id,s\nd,4\nc,3\nb,2\na,1\nMRN-9,5\n")
    assert find(run(study), "auc")["estimate"] == 0


def test_check_writes_nothing(tmp_path):
    study = write_study(
        tmp_path, scored([1, 3], [2, 4], id=list("abcd")), plan(columns={"case": "id"})
    )
    assert "Warning direction" in command("check", study, cwd=tmp_path).stdout
    study = write_study(
        tmp_path, scored([1, 3], [2, 4], id=list("aacd")), plan(columns={"case": "id"})
    )
    assert (
        "scores.csv row 2, scores.csv row 3"
        in command("check", study, cwd=tmp_path, expect=3).stdout
    )
    assert {path.name for path in tmp_path.iterdir()} == {"scores.csv", "study.yaml"}


def test_arguments_reach_snakemake(tmp_path):
    study, out = write_study(tmp_path, FOUR_CASES, plan()), tmp_path / "out"
    run(study)
    expected = published(out)
    assert jobs_run(study, "--", "--forcerun", "figures") >= {"figures"}
    write_study(tmp_path, None, plan(title="New"))
    assert "rule html" in command("run", study, "-o", out, "--", "-np").stdout
    assert published(out) == expected
    assert "--nonsense" in command("run", study, "-o", out, "--", "--nonsense", expect=2).stderr


def test_a_profile_applies_only_when_it_is_asked_for(tmp_path):
    study, profile = write_study(tmp_path, FOUR_CASES, plan()), tmp_path / "profile"
    profile.mkdir()
    (profile / "config.yaml").write_text("dry-run: true\n")
    arguments = ["run", study, "-o", tmp_path / "out", "--no-pdf"]
    assert "This was a dry-run" in command(*arguments, "--", "--profile", profile).stdout
    command(*arguments, env=os.environ | {"SNAKEMAKE_PROFILE": str(profile)})
    assert "report.html" in published(tmp_path / "out")


def test_a_local_run_loads_no_executor_plugin(tmp_path):
    plugin = tmp_path / "snakemake_executor_plugin_slow"
    plugin.mkdir()
    (plugin / "__init__.py").write_text("raise SystemExit('The controller does not answer.')")
    study = write_study(tmp_path, "y,s\n1,high\n", plan())
    done = command("run", study, "-o", "out", cwd=tmp_path, expect=2)
    assert "Correct the value" in done.stderr
    [log] = (tmp_path / "out" / ".cache").glob("ingest/*/job.log")
    assert "Correct the value" in log.read_text("utf-8")


def test_the_command_passes_on_what_snakemake_shows(tmp_path):
    study, out = write_study(tmp_path, FOUR_CASES, plan()), tmp_path / "out"
    arguments = ["run", study, "-o", out, "--no-pdf", "--"]
    assert "hygiene" in command(*arguments, "--dag").stdout
    assert "Congratulations" in command(*arguments, "--lint").stdout
    run(study)
    expected = published(out)
    assert "/report.html" in command(*arguments, "--summary").stdout
    command(*arguments, "--report", "snakemake.html", cwd=tmp_path)
    assert "results.json" in (tmp_path / "snakemake.html").read_text("utf-8")
    assert published(out) == expected


def test_without_pango_the_html_is_still_written(tmp_path):
    study, out = write_study(tmp_path, FOUR_CASES, plan()), tmp_path / "out"
    (tmp_path / "weasyprint.py").write_text("raise OSError('cannot load library pango')")
    environment = os.environ | {"PYTHONPATH": str(tmp_path)}
    done = command("run", study, "-o", out, env=environment, expect=1)
    assert "Pango is missing. Install it with" in done.stderr
    assert {"report.html", "report.pdf"} & set(published(out)) == {"report.html"}
    results = (out / "results.json").read_bytes()
    assert (json.loads(results)["passed"], json.loads(results)["unfinished"]) == (False, True)
    assert hashlib.sha256(results).hexdigest() in (out / "report.html").read_text("utf-8")
    assert jobs_run(study, pdf=True) == {"pdf"}
    assert "report.pdf" in published(out)
    assert "unfinished" not in json.loads((out / "results.json").read_bytes())


def test_outputs_are_never_inputs(tmp_path):
    out = tmp_path / "out"
    write_study(tmp_path, FOUR_CASES, plan())
    study = write_study(tmp_path, None, plan(data="**/*.csv"))
    assert run(study) == run(study)
    shutil.copy(tmp_path / "scores.csv", out / "tables" / "mine.csv")
    study = write_study(tmp_path, None, plan(data="out/tables/mine.csv"))
    assert "Keep it elsewhere" in command("run", study, "-o", out, expect=2).stderr
    assert (out / "tables" / "mine.csv").exists()


def test_data_lie_beside_the_study_that_a_link_leads_to(tmp_path):
    write_study(tmp_path, FOUR_CASES, plan())
    write_study(tmp_path / "real", scored([1, 2, 3], [0]), plan())
    (tmp_path / "real" / "inner").mkdir()
    (tmp_path / "link").symlink_to(tmp_path / "real" / "inner")
    assert "3 positive" in command("check", tmp_path / "link" / ".." / "study.yaml").stdout


def test_snakemake_alone_ignores_no_setting_and_names_a_fault(tmp_path):
    study = write_study(tmp_path, FOUR_CASES, plan(titel="x"))
    arguments = ["-s", resources.SNAKEFILE, "--configfile", study]
    done = snakemake(*arguments, "--config", "data=other.csv", cwd=tmp_path, expect=1)
    assert "cannot set 'data'" in done.stderr
    done = snakemake(*arguments, cwd=tmp_path, expect=1)
    assert "Did you mean 'title'" in done.stderr
    assert "Traceback" not in done.stderr


@pytest.mark.parametrize(("cluster", "jobs"), [(False, 0), (True, 10)])
def test_a_large_bootstrap_is_split_only_on_a_cluster(tmp_path, cluster, jobs):
    study = write_study(tmp_path, FOUR_CASES, plan())
    pipeline = Pipeline(Plan.of(study, None, Options(cluster=cluster)), tmp_path)
    # 200 of the 2,000 replicates make a job's 20 billion.
    gate = {"passed": True, "flow": {"analysed": {"rows": 100_000_000}}, "evaluated": ["s"]}
    pipeline.entry("hygiene").store({"gate.json": json.dumps(gate).encode()})
    assert len(pipeline.jobs("sweep")) == jobs
