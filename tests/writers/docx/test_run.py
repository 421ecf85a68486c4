"""From a study file and a company's reference document to a report.docx that verifies."""

import shutil

import pytest
from docx.shared import RGBColor

from evalcore.writers.docx import docx_text
from tests.support import documents
from tests.support.commands import run
from tests.support.forging import rehash, said
from tests.support.studies import plan, scored, write_study

TEXT = "Blind.[^n]\n\n| Site | Cases |\n|-|-:|\n| North | 12 |\n\n[^n]: To the *device*."


def study_with(folder, reference):
    keys = plan(
        criteria=[{"metric": "auc", "above": 0.99}],
        report={"word": "house.docx", "text": {"summary": TEXT}},
    )
    study = write_study(folder, scored(range(10, 50), range(40)), keys)
    (folder / "house.docx").write_bytes(documents.saved(reference))
    run(study, pdf=True, expect=4)
    return study


def verified(out, study, expect):
    return " ".join(said("verify", out, "--data", study.parent, expect=expect).split())


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    return study_with(tmp_path_factory.mktemp("word"), documents.company())


def test_the_report_has_the_company_s_footer_and_the_author_s_text_and_verifies(study):
    out = study.parent / "out"
    report = (out / "report.docx").read_bytes()
    assert {"Not met", "North", "To the device."} <= set(docx_text(report))
    assert any(text.startswith("Nordbank") for text in docx_text(report))
    assert documents.find(report, "//w:footnoteReference")
    for name in ("report.docx", "author/word.docx"):
        assert not any(b"SECRET" in p for p in documents.parts((out / name).read_bytes()).values())
    verified(out, study, expect=0)


def test_a_second_run_gives_the_same_bytes(study, tmp_path):
    run(study, out=tmp_path / "again", pdf=True, expect=4)
    for name in ("report.docx", "author/word.docx"):
        assert (tmp_path / "again" / name).read_bytes() == (
            study.parent / "out" / name
        ).read_bytes()


def test_a_retyped_verdict_is_found(study, tmp_path):
    out = shutil.copytree(study.parent / "out", tmp_path / "forged")
    members = documents.parts((out / "report.docx").read_bytes())
    body = members["word/document.xml"].replace("Not\u00a0met".encode(), b"Met")
    (out / "report.docx").write_bytes(documents.zipped(members | {"word/document.xml": body}))
    rehash(out)
    assert "report.docx" in verified(out, study, expect=1)


def test_white_text_in_the_reference_leaves_the_report_unchecked(tmp_path):
    reference = documents.company()
    reference.styles["Normal"].font.color.rgb = RGBColor(255, 255, 255)
    study = study_with(tmp_path, reference)
    assert "the colours of the style 'Normal'" in verified(tmp_path / "out", study, expect=5)


def test_a_second_document_in_the_same_file_is_found(study, tmp_path):
    out = shutil.copytree(study.parent / "out", tmp_path / "forged")
    report = out / "report.docx"
    report.write_bytes(documents.saved(documents.company()) + report.read_bytes())
    rehash(out)
    assert "more than the parts that it lists" in verified(out, study, expect=1)
