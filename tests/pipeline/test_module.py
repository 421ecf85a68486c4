"""evalcore between other rules: what comes after it never sees a stale or a failing result."""

import json
import os
import shutil

import pytest

from evalcore import resources
from evalcore.pipeline.catalogue import catalogue
from tests.support.commands import command, published
from tests.support.direct import run_directly
from tests.support.results import find
from tests.support.studies import plan, scored, write_study

MODULE = f"""
module evalcore:
    snakefile: {str(resources.SNAKEFILE)!r}
    config: CONFIG
    PREFIX
use rule * from evalcore as evalcore_*
"""
TRAIN = """
rule train:
    input: "model.csv"
    output: "scores.csv"
    shell: "cp {input} {output}"
"""
DEPLOY = """
rule deploy_by_path:
    input: "out/report.html"
    output: "by_path.json"
    shell: "cp out/results.json {output}"

rule deploy_by_rule:
    input: rules.evalcore_all.input
    output: "by_rule.json"
    shell: "cp out/results.json {output}"

rule deploy_by_table:
    input: "out/tables/estimates.csv"
    output: "by_table.json"
    shell: "cp out/results.json {output}"
"""
DEPLOYED = ("by_path.json", "by_rule.json", "by_table.json")
KEYS = plan(criteria=[{"classifier": "s", "metric": "auc", "above": 0.5}])


def model(shift):
    """Forty scores in each class. The AUC is 1 - (40 - shift)² / 3200."""
    return scored(range(shift, shift + 40), range(40)).to_csv(index=False)


GOOD, BETTER, USELESS = model(20), model(24), model(0)
AUC = {GOOD: 0.875, BETTER: 0.92, USELESS: 0.5}


def write_workflow(folder, before="", after="", prefix="", **config):
    module = MODULE.replace("CONFIG", repr({"study": "study.yaml", "output": "out"} | config))
    module = module.replace("PREFIX", prefix and f"prefix: {prefix!r}")
    (folder / "Snakefile").write_text(before + module + after)


def snakemake(folder, *args, expect=0):
    done = command(*args, module="snakemake", cwd=folder, expect=expect)
    return done.stdout + done.stderr


def make(folder, *args, expect=0):
    return snakemake(folder, *args, "--cores", 1, "--force-use-threads", "-k", expect=expect)


def auc_in(path):
    return pytest.approx(find(json.loads(path.read_bytes()), "auc")["estimate"])


def under_old_mtime(path, text):
    before = path.stat()
    path.write_text(text)
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))


def test_deploying_follows_the_scores_however_they_change(tmp_path):
    write_study(tmp_path, None, KEYS)
    write_workflow(tmp_path, TRAIN, DEPLOY)
    source, scores, out = tmp_path / "model.csv", tmp_path / "scores.csv", tmp_path / "out"

    def deploys(expected):
        make(tmp_path, *DEPLOYED)
        for path in (out / "results.json", *(tmp_path / name for name in DEPLOYED)):
            assert auc_in(path) == AUC[expected]

    def times():
        return [(tmp_path / name).stat().st_mtime_ns for name in DEPLOYED]

    def refuses():
        before = times()
        assert "A criterion or a limit is not met" in make(tmp_path, *DEPLOYED, expect=1)
        assert times() == before
        assert auc_in(out / "results.json") == AUC[USELESS]
        assert {"report.html", "report.pdf", "manifest.json"} <= set(published(out))

    # 1. Nothing exists yet.
    source.write_text(GOOD)
    deploys(GOOD)
    first = published(out)
    # 2. The model is retrained, and is now of no use. Trying again does not help.
    source.write_text(USELESS)
    refuses()
    refuses()
    assert published(out / "previous") == first
    # 4. It is retrained to bytes that are cached.
    source.write_text(GOOD)
    deploys(GOOD)
    assert published(out) == published(out / "previous" / "earlier" / "1") == first
    # 3. Nothing changed.
    before = times()
    assert "Nothing to be done" in make(tmp_path, *DEPLOYED)
    assert times() == before
    # 5. New bytes under the old mtime. A dry run sees them too.
    under_old_mtime(scores, BETTER)
    assert "rule deploy_by_path" in snakemake(tmp_path, "-n", *DEPLOYED)
    deploys(BETTER)
    # 6. Cached bytes under the old mtime.
    under_old_mtime(scores, GOOD)
    deploys(GOOD)
    # 7. The scores are deleted and the training input changed.
    scores.unlink()
    under_old_mtime(source, BETTER)
    deploys(BETTER)
    # 8. As 6, with Snakemake's records deleted.
    for text, check in ((USELESS, refuses), (GOOD, lambda: deploys(GOOD))):
        under_old_mtime(scores, text)
        shutil.rmtree(tmp_path / ".snakemake")
        check()
    # The scores cannot be made again, and Snakemake would settle for the report that it finds.
    for path in (source, scores, tmp_path / DEPLOYED[0]):
        path.unlink()
    assert "model.csv" in make(tmp_path, DEPLOYED[0], expect=1)
    assert not (tmp_path / DEPLOYED[0]).exists()
    assert published(out) == {}
    assert first.items() <= published(out / "previous").items()


def test_the_example_deploys_a_good_model_and_not_a_useless_one(tmp_path):
    home = shutil.copytree(resources.EXAMPLES / "train_evaluate_deploy", tmp_path / "example")
    results = home / "results"
    assert "Congratulations" in snakemake(home, "--lint")
    assert '"train"' in snakemake(home, "--rulegraph")
    assert not results.exists()
    snakemake(home, "--cores", 1)
    deployed = published(results / "deployed")
    assert deployed["report.html"] == (results / "evaluation" / "report.html").read_bytes()
    (home / "settings.json").write_text('{"features": ["noise"]}')
    snakemake(home, "--cores", 1, expect=1)
    assert b"Not met" in (results / "evaluation" / "report.html").read_bytes()
    assert published(results / "deployed") == deployed


MAKE_EVERYTHING = """
rule study:
    input: "draft.yaml"
    output: "plans/study.yaml"
    shell: "cp {input} {output}"

rule site:
    input: "{site}.txt"
    output: "scores/{site}.csv"
    shell: "cp {input} {output}"

rule text:
    output: directory("text")
    shell: "mkdir {output}; echo Written by a rule. > {output}/use.md"
"""


def test_rules_make_the_study_its_globs_and_its_text_under_a_prefix(tmp_path):
    keys = plan(data="../scores/*.csv", report={"text": {"intended_use": "../text/use.md"}})
    write_study(tmp_path, None, keys, "draft.yaml")
    (tmp_path / "a.txt").write_text(GOOD)
    (tmp_path / "b.txt").write_text(scored(range(130, 170), range(100, 140)).to_csv(index=False))
    config = {"study": "plans/study.yaml", "prefix": "site"}
    write_workflow(tmp_path, MAKE_EVERYTHING, **config)
    assert "List them under `inputs`" in make(tmp_path, "site/out/results.json", expect=1)
    override = "use rule metrics from evalcore as evalcore_metrics with:\n    threads: 1\n"
    sites = ["scores/a.csv", "scores/b.csv"]
    write_workflow(tmp_path, MAKE_EVERYTHING, override, inputs=sites, **config)
    make(tmp_path, "site/out/results.json")
    files = published(tmp_path / "site" / "out")
    assert b"Written by a rule." in files["report.html"]
    assert len(json.loads(files["manifest.json"])["inputs"]) == 2
    assert not (tmp_path / "out").exists()
    # The study asks for no Word document, and asking Snakemake for one costs no other file.
    make(tmp_path, "site/out/report.docx", "--latency-wait", 0, expect=1)
    assert published(tmp_path / "site" / "out") == files
    # Unless Snakemake is told otherwise, each job runs in a process of its own.
    shutil.rmtree(tmp_path / "site" / "out" / ".cache" / "tables")
    (tmp_path / "site" / "out" / "report.pdf").unlink()
    snakemake(tmp_path, "site/out/results.json", "--cores", 2)
    assert published(tmp_path / "site" / "out") == files


CHECKPOINT = """
checkpoint choose:
    output: "choice.txt"
    shell: "echo model.csv > {output}"

rule train:
    input: lambda _: open(checkpoints.choose.get().output[0]).read().strip()
    output: "scores.csv"
    shell: "cp {input} {output}"
"""


def test_training_that_a_checkpoint_reveals_is_waited_for(tmp_path):
    write_study(tmp_path, None, KEYS)
    write_workflow(tmp_path, CHECKPOINT, DEPLOY)
    (tmp_path / "model.csv").write_text(GOOD)
    make(tmp_path, DEPLOYED[0])
    (tmp_path / "model.csv").write_text(USELESS)
    assert "is not met" in make(tmp_path, DEPLOYED[0], expect=1)
    assert auc_in(tmp_path / DEPLOYED[0]) == AUC[GOOD]


INSPECTIONS = (["--dag"], ["--rulegraph"], ["--summary"], ["-n"], ["--report", "snakemake.html"])


def test_inspection_needs_no_cores_and_changes_nothing(tmp_path):
    study, out = write_study(tmp_path, GOOD, KEYS), tmp_path / "out"
    alone = ["-s", resources.SNAKEFILE, "--config", f"study={study}", "output=out"]

    def inspected():
        return [snakemake(tmp_path, *option, *alone) for option in INSPECTIONS]

    assert "Congratulations" in snakemake(tmp_path, "--lint", *alone)
    assert all("ingest" in said for said in inspected()[:4])
    assert not out.exists()
    snakemake(tmp_path, "--cores", 1, *alone)
    before = published(out)
    graph, _, summary, dry_run, _ = inspected()
    assert "bootstrap" in graph
    assert "/cases.parquet" in summary and "job.log" in summary and "out/report.pdf" in summary
    assert "Nothing to be done" in dry_run
    assert "results.json" in (tmp_path / "snakemake.html").read_text("utf-8")
    write_study(tmp_path, BETTER, KEYS)
    assert "rule ingest" in snakemake(tmp_path, "-n", "--cores", 1, *alone)
    assert published(out) == before
    assert not (out / "previous").exists()
    assert set(catalogue()) <= set(snakemake(tmp_path, "--list-rules", *alone).split())


@pytest.mark.parametrize(
    "spelling",
    ['workflow.basedir + "/out/report.html"', 'lambda _: "out//report.html"', '"out"'],
)
def test_a_rule_that_would_not_wait_for_the_evaluation_is_refused(tmp_path, spelling):
    run_directly(write_study(tmp_path, USELESS, KEYS))
    rule = f'rule deploy:\n    input: {spelling}\n    output: "live"\n    shell: "touch live"\n'
    write_workflow(tmp_path, after=rule)
    assert "Give it the input 'out/report.html'" in make(tmp_path, "live", expect=1)
    assert not (tmp_path / "live").exists()
