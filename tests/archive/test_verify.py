"""`verify --data` on results of this release: honest ones, and ones with hashes made to fit."""

import io
import json
import os
import shutil
import zipfile

import pytest
from PIL import Image

from evalcore import __version__
from evalcore.archive.files import stored_files
from evalcore.archive.seal import seal
from evalcore.archive.verify import verify
from evalcore.history.freeze import freeze
from evalcore.pipeline.software import Software
from evalcore.writers.pdf import PangoMissing, render_pdf
from tests.support.commands import command, run
from tests.support.direct import run_directly
from tests.support.forging import forge, rehash, retype, said
from tests.support.paths import ROOT
from tests.support.results import find
from tests.support.studies import plan, scored, write_study

FRAME = scored([2, 4, 5, 6], [0, 1, 3, 3.5])
KEYS = plan(
    criteria=[{"metric": "auc", "above": 0.99}],
    intervals={"replicates": 100},
    dossier={"status": "final", "guidance": []},
)
TEXT = "We enrolled 8 *made-up* cases, café and all.".encode("cp1252")
AUTHORED = KEYS | {"report": {"logo": "logo.jpg", "text": {"summary": "words/summary.md"}}}
NOT_MET, MET = '<span class="status fail">Not met', '<span class="status pass">Met'


@pytest.fixture(scope="module")
def sealed(tmp_path_factory):
    """A frozen dossier with an author's files and a PDF; and, apart from them, its data."""
    home = tmp_path_factory.mktemp("verify") / "project"
    (home / "words").mkdir(parents=True)
    (home / "words" / "summary.md").write_bytes(TEXT)
    Image.new("RGB", (60, 20), "navy").save(home / "logo.jpg", comment="A. Photographer")
    freeze(write_study(home, None, AUTHORED))
    run(write_study(home, FRAME, AUTHORED), pdf=True, expect=4)
    return seal(home / "out").bundle, (home / "scores.csv").rename(home.parent / "given.csv")


@pytest.fixture
def out(sealed, tmp_path):
    shutil.unpack_archive(sealed[0], tmp_path / "out")
    return tmp_path / "out"


@pytest.fixture
def differences(sealed, out):
    """They are those of a result whose hashes all agree."""

    def find_them():
        assert verify(out).agrees
        found = verify(out, [sealed[1]])
        assert found.exit_code == 1
        return "\n".join(found.differences)

    return find_them


@pytest.fixture
def made_elsewhere(monkeypatch, tmp_path):
    """An honest result whose manifest names other software."""
    here = Software.installed()
    other = {"versions": here.versions | {"numpy": "2.0"}, "source_sha256": "0" * 64}
    with monkeypatch.context() as patch:
        patch.setattr(Software, "installed", lambda: here.model_copy(update=other))
        run_directly(write_study(tmp_path, FRAME, KEYS))
    return tmp_path / "out"


def test_a_dossier_verifies_from_its_zip_and_its_data_alone(sealed):
    output = said("verify", sealed[0], "--data", sealed[1], expect=0)
    assert output.splitlines()[-1] == (
        "Verified by hashes and by recomputing. Taken as recorded: the study's history of freezes, "
        "runs and seals; the author's text, logo."
    )
    with zipfile.ZipFile(sealed[0]) as archive:
        names = set(archive.namelist()) - {"manifest.json", "seal.json", "results.json"}
        assert archive.read("author/summary.md") == TEXT
    assert f"the same: {sum(not name.startswith('author/') for name in names)} files" in output
    assert b"Photographer" not in sealed[0].read_bytes()


@pytest.mark.parametrize(
    ("name", "old", "new"),
    [
        ("report.html", NOT_MET, MET),
        ("report.html", "0.875", "0.975"),
        ("report.html", "We enrolled 8", "We enrolled 80"),
        ("report.html", "</style>", ".fail { display: none }</style>"),
        ("tables/criteria.csv", "True,False", "True,True"),
        ("figures/roc-1.svg", ">0.2<", ">0.3<"),
        ("figures/roc-1.svg", "stroke-width", "stroke-opacity"),
        ("plan.yaml", "0.99", "0.09"),
        ("author/summary.md", "8", "80"),
        ("results.json", '"met": false', '"met": true,\n"met": false'),
    ],
)
def test_an_edit_of_any_file_is_named(out, differences, name, old, new):
    retype(out, name, old, new)
    assert differences().startswith(name)


@pytest.mark.parametrize("name", ["report.html", "tables.xlsx", "tables/checks.csv", "plan.yaml"])
def test_a_file_that_is_left_off_the_list_is_missed(out, differences, name):
    (out / name).unlink()
    rehash(out)
    assert differences() == f"{name}: it is missing"


def test_a_file_that_is_added_to_the_list_is_not_vouched_for(out, differences):
    (out / "tables" / "verdicts.csv").write_text("All met")
    rehash(out, ["tables/verdicts.csv"])
    assert differences() == "tables/verdicts.csv: it is no file of this result"


def test_an_unlisted_plan_in_an_unpacked_seal_is_found(out):
    forge(out, "seal.json", lambda seal: seal["files"].pop("plan.yaml"))
    assert verify(out).faults == ["plan.yaml: it is not among the listed files"]


def test_another_studys_workbook_is_found(out, differences, tmp_path):
    run_directly(write_study(tmp_path / "other", FRAME.assign(s=FRAME.y), KEYS))
    shutil.copy(tmp_path / "other" / "out" / "tables.xlsx", out)
    rehash(out)
    assert differences().startswith("tables.xlsx: it says")


@pytest.mark.parametrize("release", [__version__, "9.0.0"])
def test_an_edited_word_report_is_found(out, differences, release):
    with zipfile.ZipFile(out / "report.docx") as original:
        parts = {name: original.read(name) for name in original.namelist()}
    with zipfile.ZipFile(out / "report.docx", "w") as edited:
        for name, content in parts.items():
            edited.writestr(name, content.replace(b"0.875", b"0.975"))
    forge(out, "manifest.json", lambda each: each["software"]["versions"].update(evalcore=release))
    assert "report.docx: " in differences()


def test_a_pdf_of_an_edited_page_is_found(out, differences):
    page = (out / "report.html").read_text("utf-8").replace(NOT_MET, MET)
    (out / "report.pdf").write_bytes(render_pdf(page, [])[0])
    rehash(out)
    assert differences() == "report.pdf: it has 'Met' where the page has 'Not met'"


def test_a_pdf_that_breaks_elsewhere_is_neither_accused_nor_verified(sealed, out):
    page = (out / "report.html").read_text("utf-8")
    taller = page.replace("</style>", "p, td { line-height: 1.9 !important }</style>")
    (out / "report.pdf").write_bytes(render_pdf(taller, [])[0])
    rehash(out)
    output = said("verify", out, "--data", sealed[1], expect=5)
    assert "Not checked: how report.pdf is drawn" in output
    assert "Verified" not in output


def test_without_pango_the_pdf_is_not_checked(sealed, monkeypatch):
    def missing(*_):
        raise PangoMissing

    monkeypatch.setattr(stored_files, "render_pdf", missing)
    output = said("verify", sealed[0], "--data", sealed[1], expect=5)
    assert "Not checked: report.pdf, since Pango is missing" in output


def test_columns_cannot_be_swapped_by_the_order_of_a_records_fields(out, differences):
    def swap(results):
        record = results["estimates"][1]
        record["lower"] = record.pop("lower")

    forge(out, "results.json", swap)
    assert "stored in another order" in differences()


def test_a_features_part_of_the_manifest_is_validated_too(out, differences):
    forge(out, "manifest.json", lambda each: each["records"]["freezes"][0].update(trainers=[7]))
    assert differences() == "manifest.json: evalcore did not write it"


def test_a_frozen_plan_must_have_its_digest(out, differences):
    def rewrite(manifest):
        manifest["records"]["freezes"][0]["plan"]["criteria"][0]["above"] = 0.5

    forge(out, "manifest.json", rewrite)
    assert "a frozen plan does not have the SHA-256" in differences()


@pytest.mark.parametrize(
    ("release", "named"), [("0.3.0", "did not write `passed`"), ("9.0.0", "report.html")]
)
def test_claiming_another_release_hides_no_edit(out, differences, release, named):
    retype(out, "report.html", NOT_MET, MET)
    forge(out, "manifest.json", lambda each: each["software"]["versions"].update(evalcore=release))
    assert named in differences()


def test_other_software_that_gives_the_same_files_verifies(made_elsewhere):
    output = said("verify", made_elsewhere, "--data", made_elsewhere.parent, expect=0)
    assert "numpy 2.0, now" in output


@pytest.mark.parametrize("part", ["estimates", "checks", "criteria"])
def test_other_software_excuses_no_removed_record(made_elsewhere, part):
    forge(made_elsewhere, "results.json", lambda results: results[part].pop())
    assert "recomputed, but not stored" in said(
        "verify", made_elsewhere, "--data", made_elsewhere.parent, expect=1
    )


@pytest.mark.parametrize(
    ("name", "old", "new", "code"),
    [
        ("tables/estimates.csv", "0.875", "0.975", 1),
        ("report.html", NOT_MET, MET, 1),
        ("report.html", "</style>", ".fail { display: none }</style>", 5),
    ],
)
def test_other_software_never_buys_a_pass(made_elsewhere, name, old, new, code):
    retype(made_elsewhere, name, old, new)
    assert name in said("verify", made_elsewhere, "--data", made_elsewhere.parent, expect=code)


def test_other_software_may_change_last_digits_which_are_then_not_checked(made_elsewhere):
    out = made_elsewhere
    before = json.loads((out / "manifest.json").read_bytes())["files"]["results.json"]
    forge(out, "results.json", lambda results: results["snapshot"].update(level=0.95 + 1e-8))
    after = json.loads((out / "manifest.json").read_bytes())["files"]["results.json"]
    retype(out, "report.html", before, after, count=-1)
    workbook = io.BytesIO()
    with zipfile.ZipFile(out / "tables.xlsx") as old, zipfile.ZipFile(workbook, "w") as new:
        for name in old.namelist():
            new.writestr(name, old.read(name).replace(before.encode(), after.encode()))
    (out / "tables.xlsx").write_bytes(workbook.getvalue())
    rehash(out)
    found = verify(out, [out.parent])
    assert (found.exit_code, found.unchecked) == (
        5,
        ["the last digits of 1 number, which other software may change"],
    )
    forge(out, "results.json", lambda results: find(results, "auc").update(estimate=0.87501))
    assert verify(out, [out.parent]).exit_code == 1


def test_an_authors_templates_run_only_when_told_to(tmp_path):
    (tmp_path / "look").mkdir()
    (tmp_path / "look" / "extra.css").write_text("h1 { color: navy }")
    run_directly(write_study(tmp_path, FRAME, KEYS | {"report": {"templates": "look"}}))
    arguments = "verify", tmp_path / "out", "--data", tmp_path / "scores.csv"
    assert "add --run-code" in said(*arguments, expect=5)
    assert "the author's templates, which only restyle" in said(*arguments, "--run-code", expect=0)
    retype(tmp_path / "out", "report.html", NOT_MET, MET)
    said(*arguments, "--run-code", expect=1)


def test_an_audit_is_checked_against_its_findings_and_baseline_where_they_are_given(tmp_path):
    frame = scored(range(10, 40), range(30))
    run_directly(write_study(tmp_path / "first", frame, plan(intervals={"replicates": 100})))
    keys = plan(
        columns={"period": "period"},
        intervals={"replicates": 100},
        audit={"baseline_result": "first/out", "findings": "findings.csv"},
    )
    (tmp_path / "findings.csv").write_text("finding,owner,status,phone\nDrift,Risk,Open,555-0100\n")
    run_directly(write_study(tmp_path, frame.assign(period="2026Q1"), keys))
    out, data = tmp_path / "out", tmp_path / "scores.csv"
    assert "555-0100" not in (out / "author" / "findings.json").read_text()
    assert "the baseline, since --data lacks" in said("verify", out, "--data", data, expect=0)
    assert "the baseline" not in said("verify", out, "--data", data, tmp_path / "first", expect=0)
    retype(out, "author/findings.json", '"open": true', '"open": false')
    assert "author/findings.json" in said("verify", out, "--data", data, expect=1)


def test_a_run_that_lacked_pango_verifies_as_unfinished(tmp_path):
    study, out = write_study(tmp_path, FRAME, plan()), tmp_path / "out"
    (tmp_path / "weasyprint.py").write_text("raise OSError('cannot load library pango')")
    paths = os.pathsep.join([str(tmp_path), str(ROOT)])
    command("run", study, "-o", out, env=os.environ | {"PYTHONPATH": paths}, expect=1)
    assert verify(out, [tmp_path / "scores.csv"]).agrees
