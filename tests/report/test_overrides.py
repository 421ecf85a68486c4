"""An author's templates: wording reaches every format, and what does not fit exits 2."""

import re

import pytest

from evalcore import InputError, resources
from evalcore.archive.files.reading import workbook_text
from evalcore.pipeline.plan import Plan
from tests.support.direct import run_directly
from tests.support.paths import ROOT
from tests.support.studies import plan, scored, write_study


def study_with(folder, templates):
    for name, text in templates.items():
        (folder / "own" / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / "own" / name).write_text(text, "utf-8")
    keys = plan(intervals={"replicates": 100}, report={"templates": "own"}, date="2027-01-04")
    return write_study(folder, scored(range(5, 35), range(30)), keys)


def test_the_manuals_example_changes_the_page_and_the_workbook(tmp_path):
    [example] = re.findall(
        r"(?s)```html\n(.*?)```", (ROOT / "docs/templates.md").read_text("utf-8")
    )
    run_directly(study_with(tmp_path, {"sections/hygiene.html": example}))
    assert "procedure QP-12" in (tmp_path / "out" / "report.html").read_text("utf-8")
    cells = workbook_text((tmp_path / "out" / "tables.xlsx").read_bytes())
    assert any(cell.endswith(" A failed check stops the evaluation.") for cell in cells)


def test_a_frame_prints_the_plan_and_the_result(tmp_path):
    banner = "<header>{{ study.title }}, {{ date }}, {{ results.failed }}, {{ level }}</header>"
    frame = (resources.TEMPLATES / "page.html").read_text("utf-8")
    run_directly(study_with(tmp_path, {"page.html": frame.replace("<main>", banner + "<main>")}))
    page = (tmp_path / "out" / "report.html").read_text("utf-8")
    assert "<header>Classifier evaluation, 4 January 2027, False, 95%</header>" in page


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("parts.html", ""),
        # This study has no readers, so the template would never be rendered.
        ("sections/readers.html", '{% import "parts.html" as parts %}'),
        ("report.html", '{% include "sections/contents.html" %}'),
    ],
)
def test_a_template_of_an_earlier_release_is_refused_before_any_work(tmp_path, name, text):
    with pytest.raises(InputError, match=r"before 0\.5\.0, copy today’s from"):
        Plan.of(study_with(tmp_path, {name: text})).authored()


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("<p>{{ results.operating_points | length }}</p>", "no attribute 'operating_points'"),
        ("<p><img src='data:,'></p>", "in sections/hygiene.html"),
        ('<p>{{ section("nowhere") }}</p>', "nowhere"),
    ],
)
def test_wording_that_cannot_be_shown_is_an_error_of_input(tmp_path, text, message):
    with pytest.raises(InputError, match=f"report.templates: .*{message}"):
        run_directly(study_with(tmp_path, {"sections/hygiene.html": text}))


def test_no_wording_selects_data():
    selecting = re.compile(r"\b(select|reject)(attr)?\b|\b(groupby|batch|unique|sort)\b *[(|}%]")
    for name, path in resources.template_files(resources.TEMPLATES).items():
        code = " ".join(re.findall(r"(?s)\{[{%].*?[%}]\}", path.read_text("utf-8")))
        assert name == "blocks.html" or not selecting.search(code), name
