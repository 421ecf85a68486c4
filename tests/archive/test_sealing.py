"""Sealing, the ledger and verifying."""

import hashlib
import hmac
import shutil
import subprocess
import sys
import zipfile

import pytest

from evalcore.archive.comparing.agreement import Agreement
from evalcore.archive.seal import seal
from evalcore.archive.verify import verify
from evalcore.errors import InputError
from evalcore.history import journal
from evalcore.history.freeze import freeze
from evalcore.history.ledger import keyed_digests
from evalcore.pipeline import replay
from evalcore.pipeline.check import check as run_checks
from evalcore.pipeline.plan import Plan
from evalcore.store.disk import digest
from evalcore.store.stored_result import open_result
from tests.support.commands import command, published, run
from tests.support.direct import run_directly
from tests.support.forging import forge, said
from tests.support.paths import STORED
from tests.support.results import check, find
from tests.support.studies import plan, scored, write_study

FRAME = scored([2, 4, 5, 6], [0, 1, 3, 3.5], id=[f"MRN-{n}" for n in range(8)])
GOAL = {"metric": "auc", "above": 0.99}
KEYS = plan(columns={"case": "id"}, criteria=[GOAL], intervals={"replicates": 100})


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    """A study that was frozen before its data, run, found wanting, and sealed."""
    home = tmp_path_factory.mktemp("sealing") / "project"
    freeze(write_study(home, None, KEYS))
    run(write_study(home, FRAME, KEYS), expect=4)
    return home, seal(home / "out").bundle.name


@pytest.fixture
def home(original, tmp_path):
    return shutil.copytree(original[0], tmp_path / "moved")


@pytest.fixture
def bundle(original, home):
    return home / original[1]


def reuse(home, frame, **keys):
    study = write_study(home, frame, KEYS | {"data": "next.csv"} | keys, "next.yaml")
    return check(run_checks(study)[0], "test_reuse")


def test_a_bundle_holds_the_result_and_nothing_private(original, bundle, home):
    with zipfile.ZipFile(bundle) as archive:
        files = {name: archive.read(name) for name in archive.namelist()}
    assert {name: files.pop(name) for name in published(home / "out")} == published(home / "out")
    assert set(files) == {"plan.yaml", "requirements.txt", "seal.json"}
    assert b"\nnumpy==" in files["requirements.txt"]
    key = (home / "evalcore-ledger" / "private" / "key").read_bytes()
    for path in (bundle, home / "evalcore-ledger" / "ledger.jsonl", home / "study.freeze"):
        for secret in (
            b"MRN-",
            str(original[0]).encode(),
            key,
            *keyed_digests(key, "case", FRAME.id),
        ):
            assert secret not in path.read_bytes()


def test_digests_are_hmacs():
    expected = hmac.new(b"key", b"case\0p1", hashlib.sha256).digest()[:16]
    assert keyed_digests(b"key", "case", ["p1", "p1"]) == {expected}


def test_sealing_again_gives_the_same_bytes_and_overwrites_nothing(bundle, home):
    expected = bundle.read_bytes()
    assert "Already sealed" in said("seal", home / "out", expect=0)
    bundle.write_bytes(b"something else")
    again = seal(home / "out")
    assert (again.bundle.read_bytes(), bundle.read_bytes()) == (expected, b"something else")
    assert again.ledger.parent.parent == home
    [line] = journal.read(again.ledger)
    assert (line["bundle_sha256"], line["criteria_met"]) == (digest(expected), False)


def test_the_ledger_does_not_call_criteria_met_where_hygiene_failed(tmp_path):
    repeated = FRAME.assign(split=["train", "test"] * 4, id=[1, 1, 2, 2, 3, 3, 4, 4])
    study = write_study(tmp_path, repeated, KEYS | {"columns": {"case": "id", "split": "split"}})
    run_directly(study, pages=False)
    line = seal(tmp_path / "out", study_file=study).line
    assert (line["evaluated"], line["criteria_met"]) == (False, False)


def test_what_a_killed_seal_leaves_is_removed_by_the_next(bundle, home):
    expected = bundle.read_bytes()
    bundle.unlink()
    # Killed while it packs the zip, and then while it keeps the identifiers.
    for step in ("seal.trailer", "storage.Path.replace"):
        (home / "evalcore-ledger" / "ledger.jsonl").unlink(missing_ok=True)
        before = set(home.rglob("*.partial"))
        script = (
            "import os, pathlib; from evalcore.archive import seal\n"
            "from evalcore.store import disk as storage\n"
            f"{step} = lambda *_: os._exit(9)\n"
            "seal.seal(pathlib.Path('out'))"
        )
        assert subprocess.run([sys.executable, "-c", script], cwd=home, check=False).returncode == 9
        assert set(home.rglob("*.partial")) - before
    (home / f".{'0a' * 16}.partial").write_bytes(b"as release 0.3.0 named it")
    (home / "download.partial").write_bytes(b"someone else's")
    assert seal(home / "out").bundle.read_bytes() == expected
    assert [each.name for each in home.rglob("*.partial")] == ["download.partial"]


def test_without_the_cache_the_study_must_be_named(home):
    shutil.rmtree(home / "out" / ".cache")
    [first] = journal.read(home / "evalcore-ledger" / "ledger.jsonl")
    with pytest.raises(InputError, match="--study"):
        seal(home / "out")
    line = seal(home / "out", study_file=home / "study.yaml", with_data=True).line
    assert (line["seal"], line["identifiers"]) == (2, first["identifiers"])
    write_study(home, FRAME[1:], KEYS)
    with pytest.raises(InputError, match="have changed: 'scores"):
        seal(home / "out", study_file=home / "study.yaml")


def test_a_results_own_seal_is_not_reuse(home):
    with open_result(home / "out") as stored:
        assert Plan.of(home / "study.yaml").provenance()["run"] == stored.manifest["run"]
        assert check(stored.results, "test_reuse")["status"] == "pass"
        assert stored.results["freeze"]["before_data"]
        assert stored.results["criteria"][0]["prespecified"] is True
    assert Plan.of(write_study(home, None, KEYS | {"title": "Final"})).records["ledger"] == []


def test_reuse_is_matched_by_identifier(home):
    renamed = FRAME.assign(id=list("abcdefgh"))
    assert reuse(home, renamed)["status"] == "warn"
    fresh = scored([2.2, 4.1, 5.3, 6.4], [0.6, 1.7, 3.8, 3.9], id=list("abcdefgh"))
    assert reuse(home, fresh)["status"] == "pass"
    found = reuse(home, fresh.assign(id=[*FRAME.id[:3], *"defgh"]))
    assert (found["status"], found["count"]) == ("warn", 1)
    assert "3 of 8 test cases; criteria not met" in found["message"]
    shutil.rmtree(home / "evalcore-ledger" / "private")
    assert reuse(home, fresh)["status"] == "not_checked"
    assert "the same data file" in reuse(home, FRAME, criteria=[])["message"]


def test_a_changed_plan_is_exploratory_and_reuse_and_verifies_without_the_records(home):
    study = write_study(home, None, KEYS | {"criteria": [GOAL | {"above": 0.1}]})
    assert "amendment" in said("freeze", study, expect=0)
    results = run(study)
    assert results["freeze"]["changes"] == [{"key": "criteria[1]", "change": "changed"}]
    assert results["criteria"][0]["prespecified"] is False
    assert "8 of 8 test cases" in check(results, "test_reuse")["message"]
    sealed = seal(home / "out", with_data=True)
    shutil.rmtree(home / "evalcore-ledger")
    for name in ("study.freeze", "study.yaml", "scores.csv"):
        (home / name).unlink()
    output = said("verify", sealed.bundle, expect=0)
    assert "freezes 2, earlier seals 1" in output
    assert "by recomputing" in output


def test_verify_says_what_it_did_and_ignores_the_verdicts(bundle, home):
    assert "by hashes only" in said("verify", bundle, expect=0)
    renamed = (home / "scores.csv").rename(home / "renamed.txt")
    output = said("verify", home / "out", "--data", home / "study.yaml", renamed, expect=0)
    assert "by recomputing" in output
    renamed.write_text(renamed.read_text().replace("3.5", "3.6"))
    assert "scores.csv: this input was left out" in said(
        "verify", bundle, "--data", renamed, expect=1
    )


def test_any_changed_byte_of_a_bundle_is_found_and_its_file_named(bundle):
    content = bundle.read_bytes()
    with zipfile.ZipFile(bundle) as archive:
        starts = {each.filename: each.header_offset for each in archive.infolist()}
        index = archive.start_dir

    def faults(at):
        bundle.write_bytes(content[:at] + bytes([content[at] ^ 1]) + content[at + 1 :])
        return verify(bundle).faults

    for name, start in starts.items():
        assert any(fault.startswith(name) for fault in faults(start + 30 + len(name) + 1))
    for at in (*range(30), *range(index, index + 60), *range(len(content) - 110, len(content))):
        assert any(fault.startswith(bundle.name) for fault in faults(at))
    assert "NOT VERIFIED" in said("verify", bundle, expect=1)


@pytest.mark.parametrize("name", ["report.html", "manifest.json", "tables/added.csv"])
def test_a_changed_folder_is_neither_verified_nor_sealed(home, name):
    with (home / "out" / name).open("ab") as file:
        file.write(b" ")
    assert f"Differs: {name}" in said("verify", home / "out", expect=1)
    with pytest.raises(Exception, match=name):
        seal(home / "out")


def test_an_unpacked_bundle_verifies(bundle, tmp_path):
    shutil.unpack_archive(bundle, tmp_path / "unpacked")
    assert verify(tmp_path / "unpacked").agrees
    (tmp_path / "unpacked" / "plan.yaml").unlink()
    assert verify(tmp_path / "unpacked").faults == ["plan.yaml: it is missing"]


def test_recomputing_names_a_figure_that_hashes_cannot_catch(home):
    out = home / "out"
    forge(out, "results.json", lambda results: find(results, "auc").update(estimate=0.9))
    assert verify(out).agrees
    # 14 of the 16 pairs are in order.
    assert verify(out, [home / "scores.csv"]).agreement.differences == [
        "estimates[metric auc, classifier s, method envelope].estimate: stored 0.9, "
        "recomputed 0.875"
    ]


@pytest.mark.parametrize(("old", "new"), [(1, True), (None, 0), (10**9, 10**9 + 1), ([1], [1, 2])])
def test_no_tolerance_covers_counts_or_kinds(old, new):
    agreement = Agreement(1e-6, 1e-9)
    agreement.compare({"x": old}, {"x": new})
    assert len(agreement.differences) == 1


def test_paths_and_links_do_not_lead_outside(home):
    out = home / "out"
    (out / "report.html").rename(home / "report.html")
    (out / "report.html").symlink_to(home / "report.html")
    forge(out, "manifest.json", lambda each: each["files"].update({"../scores.csv": ""}))
    faults = verify(out).faults
    assert [fault.partition(":")[0] for fault in faults] == ["report.html", "../scores.csv"]
    assert all("outside the result" in fault for fault in faults)


def test_a_trainer_needs_a_flag(home):
    forge(
        home / "out",
        "manifest.json",
        lambda m: m["plan"]["classifiers"]["s"].update(trainer="m.py:f"),
    )
    with pytest.raises(InputError, match="--run-code"):
        verify(home / "out", [home / "scores.csv"])


def test_what_is_no_result_is_refused(tmp_path):
    with (
        zipfile.ZipFile(tmp_path / "large.zip", "w", zipfile.ZIP_DEFLATED, compresslevel=1) as zip_,
        zip_.open("results.json", "w") as file,
    ):
        for _ in range(201):
            file.write(bytes(10**6))
    (tmp_path / "text.zip").write_text("text")
    cases = {
        "large.zip": "unpacks to more",
        "text.zip": "not a zip",
        ".": "no manifest",
        "x": "exist",
    }
    for name, message in cases.items():
        with pytest.raises(InputError, match=message):
            verify(tmp_path / name)


def test_records_and_a_bundle_of_format_1_still_open(tmp_path):
    shutil.unpack_archive(STORED / "records-format-1.zip", tmp_path)
    [bundle] = tmp_path.glob("out-*.zip")
    assert verify(bundle).agrees
    current = Plan.of(tmp_path / "study.yaml")
    assert (current.freeze["changes"], current.records["ledger"]) == ([], [])
    assert "8 of 8 test cases" in reuse(tmp_path, FRAME[::-1])["message"]


def test_joined_files_of_one_name_are_put_back_in_their_places(tmp_path):
    files = {name: tmp_path / name / "scores.parquet" for name in "ab"}
    for path, scores in zip(files.values(), (FRAME.s, -FRAME.s), strict=True):
        path.parent.mkdir()
        FRAME[["id"]].assign(s=scores).to_parquet(path)
    classifiers = {name: {"score": "s", "file": str(path)} for name, path in files.items()}
    keys = plan(columns={"case": "id"}, classifiers=classifiers)
    study = write_study(tmp_path / "study", FRAME[["id", "y"]], keys)
    manifest = Plan.of(study).provenance()
    renamed = [path.rename(tmp_path / f"{name}.bin") for name, path in files.items()]
    found = replay.locate(manifest, [*renamed[::-1], study.parent / "scores.csv"])
    data = replay.dataset(manifest, replay.study_of(manifest), found)
    assert (list(data.score("a")), list(data.score("b"))) == (list(FRAME.s), list(-FRAME.s))


def test_a_signed_copy_is_named_as_left_out_and_a_signed_original_has_a_remedy(tmp_path):
    shutil.unpack_archive(STORED / "result-0.1.0.zip", tmp_path)
    out, study = tmp_path / "out", tmp_path / "study.yaml"
    shutil.copy(out / "report.html", out / "signed.html")
    assert seal(out, study_file=study).left_out == ["signed.html"]
    (out / "report.html").write_text("signed")
    assert "Sign a copy" in command("seal", out, expect=1).stderr
