"""Fonts in the PDF."""

import time

from evalcore.writers.pdf import render_pdf
from tests.support.commands import command
from tests.support.pages import pdf_pages
from tests.support.studies import FOUR_CASES, plan, write_study


def test_a_character_without_a_font_is_named_and_not_left_blank(tmp_path):
    # No font has this character, which Unicode leaves unassigned.
    study = write_study(tmp_path, FOUR_CASES.assign(g="a\u0378"), plan(subgroups=["g"]))
    done = command("run", study, "-o", tmp_path / "out")
    assert "U+0378" in done.stderr
    assert "report.fonts" in done.stderr
    assert "a[U+0378]" in "".join(pdf_pages(tmp_path / "out"))


def test_a_supplied_font_prints_what_the_bundled_ones_lack(tmp_path):
    import matplotlib

    font = f"{matplotlib.get_data_path()}/fonts/ttf/STIXNonUni.ttf"
    keys = plan(subgroups=["g"], title="t\ue056", report={"fonts": font})
    done = command(
        "run", write_study(tmp_path, FOUR_CASES.assign(g="a\ue056"), keys), "-o", tmp_path / "out"
    )
    assert "No font" not in done.stderr
    assert "a\ue056" in "".join(pdf_pages(tmp_path / "out")).replace(" ", "")


def test_check_finds_a_font_that_is_none(tmp_path):
    study = write_study(tmp_path, FOUR_CASES, plan(report={"fonts": "scores.csv"}))
    assert "scores.csv is not a font" in command("check", study, expect=2).stderr


def test_the_pdf_holds_no_time_when_harfbuzz_cannot_subset(monkeypatch):
    monkeypatch.setattr("weasyprint.pdf.fonts.harfbuzz_subset", None)
    page = "<p style=\"font-family: 'Liberation Sans'\">Text"
    first = render_pdf(page, [])
    time.sleep(1.1)
    assert render_pdf(page, []) == first
