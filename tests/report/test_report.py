import base64
import csv
import html
import io
import re

import numpy as np
import pandas as pd
import pypdf
import pytest
from PIL import Image

from evalcore import resources
from tests.support.commands import command, published, run
from tests.support.direct import run_here
from tests.support.pages import page_text, pdf_pages
from tests.support.studies import FOUR_CASES, plan, scored, write_study

LEVELS = ["<b>x</b>", "{{7*7}}", "=1+1", "a/../b", "$x_1$", "≥65", "long " * 39 + "label"]


def test_page_one_gives_the_answer_and_the_pdf_is_navigable(tmp_path):
    frame = scored([1] * 44 + [0] * 7, [1] + [0] * 168, id=[0, *range(219)])
    waive = {"duplicate_cases": "Scanned twice on purpose."}
    keys = plan(title="Triage", date="2027-01-15", columns={"case": "id"}, waive=waive)
    run(write_study(tmp_path, frame, keys), pdf=True)
    pages = pdf_pages(tmp_path / "out")
    for expected in (
        "15 January 2027",
        "86.3% (44/51;",
        "Scanned twice on purpose.",
        "columns.subject",
    ):
        assert expected in pages[0]
    assert all(f"Page {n} of {len(pages)}" in page for n, page in enumerate(pages, 1))
    assert all("Triage" in page for page in pages)
    reader = pypdf.PdfReader(tmp_path / "out" / "report.pdf")
    assert "/StructTreeRoot" in reader.root_object
    assert b'conformance="U"' in reader.root_object["/Metadata"].get_data()
    titles = [entry.title for entry in reader.outline[1] if not isinstance(entry, list)]
    assert titles[-2:] == ["6 Methods", "7 Provenance"]
    assert "Comparison" not in page_text(tmp_path / "out")


def test_users_text_stays_text_and_on_the_page(tmp_path):
    random = np.random.default_rng(0)
    frame = pd.DataFrame({"y": np.arange(280) % 2, "s": random.normal(size=280), "g": LEVELS * 40})
    classifiers = {name: {"score": "s", "threshold": 0} for name in ("<i>m</i>", "W" * 120)}
    title = "</style><script>alert(1)</script>"
    keys = plan(title=title, classifiers=classifiers, subgroups=["g"])
    run(write_study(tmp_path, frame, keys), pdf=True)
    out = tmp_path / "out"
    page = (out / "report.html").read_text("utf-8")
    assert "<script" not in page
    assert set(re.findall(r'(?:src|href)="(.{1,5})', page)) <= {"data:"} | set(
        re.findall(r'href="(#.{1,4})', page)
    )
    pdf = "".join(pdf_pages(out)).replace(" ", "")
    for text in (title, *LEVELS, *classifiers):
        assert text in page_text(out)
        assert text.replace(" ", "") in pdf
    figure = (out / "figures" / "subgroups-1.svg").read_text("utf-8")
    assert all(f">{html.escape(level)}<" in figure for level in LEVELS[:-1])
    assert all(re.fullmatch(r"[a-z\d_/.-]+", name) for name in published(out))
    with (out / "tables" / "subgroups.csv").open(encoding="utf-8-sig") as file:
        assert {row["level"].removeprefix("'") for row in csv.DictReader(file)} == {*LEVELS, ""}


def test_authors_add_text_a_logo_and_templates(tmp_path):
    (tmp_path / "own" / "sections").mkdir(parents=True)
    (tmp_path / "own" / "sections" / "hygiene.html").write_text(
        "<p>{{ results.checks | length }} own</p>"
    )
    (tmp_path / "notes.md").write_text("# Design\nA *blind* read. <script>x</script> {{7*7}}")
    Image.new("CMYK", (40, 20)).save(tmp_path / "logo.jpg")
    text = {"data": "notes.md", "summary": "In **short**."}
    report = {"text": text, "logo": "logo.jpg", "templates": "own", "paper": "letter"}
    study, out = write_study(tmp_path, FOUR_CASES, plan(report=report)), tmp_path / "out"
    run(study, pdf=True)
    page = (out / "report.html").read_text("utf-8")
    for expected in (
        "<h3>Design</h3>",
        "<em>blind</em>",
        "&lt;script&gt;",
        "{{7*7}}",
        "<p>18 own</p>",
    ):
        assert expected in page
    logo = re.search(r'class="logo".*?base64,([^"]+)', page)[1]
    assert Image.open(io.BytesIO(base64.b64decode(logo))).size == (40, 20)
    first = pypdf.PdfReader(out / "report.pdf").pages[0]
    assert first.mediabox[2:] == [612, 792]
    assert not first.images[0].indirect_reference.get_object()["/Interpolate"].value  # PDF/A
    (tmp_path / "notes.md").write_text("Rewritten.")
    run(study)
    assert "Rewritten." in page_text(out)


@pytest.mark.parametrize(
    ("name", "template", "message"),
    [
        ("extra.css", "{{ nothing }}", "'nothing' is undefined"),
        ("extras.css", "", "Did you mean 'extra.css'"),
        ("report.html", f'<img src="{resources.SNAKEFILE.as_uri()}">', "may load nothing"),
    ],
)
def test_a_bad_template_exits_2(tmp_path, name, template, message):
    (tmp_path / "own").mkdir()
    (tmp_path / "own" / name).write_text(template)
    study = write_study(tmp_path, FOUR_CASES, plan(report={"templates": "own"}))
    assert message in command("run", study, "-o", tmp_path / "out", expect=2).stderr


@pytest.mark.parametrize(
    "frame",
    [
        scored([1, 2], [], b=[2, 1]),
        scored([1, 2], [0], b=[None, 1, None]),
        scored([7.5], [7.5], b=[1e300, -1e300]),
        scored([2e-12], [1e-12], b=[0.3, 0.30000000000000004]),
        scored([1], [0], b=1).assign(y=None),
    ],
)
def test_a_report_is_written_when_little_can_be_estimated(tmp_path, frame):
    classifiers = {name: {"score": name, "threshold": 1} for name in "sb"}
    keys = plan(classifiers=classifiers, subgroups=["g"], waive={"class_counts": "A test."})
    run_here(write_study(tmp_path, frame.assign(g="x"), keys))
    assert not re.search(r"\b(None|nan|inf)\b", page_text(tmp_path / "out").partition("Plan,")[0])


def test_the_report_does_not_grow_with_the_rows(tmp_path):
    random = np.random.default_rng(0)
    frame = scored(random.normal(1, 1, 30_000), random.normal(0, 1, 70_000))
    [curves] = run_here(write_study(tmp_path, frame, plan()))["curves"]
    assert (tmp_path / "out" / "report.html").stat().st_size < 300_000
    assert np.trapezoid(curves["roc"]["tpr"], curves["roc"]["fpr"]) == pytest.approx(
        0.760, abs=0.005
    )
