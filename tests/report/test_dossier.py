import json
import re
import shutil
import subprocess
import zipfile

import pytest
from python_calamine import CalamineWorkbook

from tests.support.commands import run
from tests.support.direct import run_here
from tests.support.pages import page_text, pdf_pages
from tests.support.studies import CALLS, plan, three_classifiers, write_study


def test_the_demo_is_a_whole_dossier(demo_output):
    demo = demo_output("submission")
    pages, results = pdf_pages(demo), json.loads((demo / "results.json").read_bytes())
    for expected in ("simulated", "All four acceptance criteria were met", "not frozen", "> 75%"):
        assert expected in pages[0]
    [card] = [page for page in pages[2:] if "Device, version 2.1" in page]
    assert "site: Valley" in card
    assert "Needs author text" not in " ".join(pages)
    assert not re.search("complian", page_text(demo), re.IGNORECASE)

    diagram = (demo / "figures" / "flow-1.svg").read_text("utf-8")
    counts = {
        k: int(v.replace(",", "")) for k, v in re.findall(r">([A-Z][a-z ]+): ([\d,]+)", diagram)
    }
    assert counts["All rows"] == counts["Development"] + counts["Test split"]
    assert counts["Test split"] == counts["Excluded"] + counts["Test set"]
    assert counts["Test set"] == sum(
        counts[k] for k in ("Called positive", "Called negative", "No result")
    )
    assert counts["No result"] == counts["Equivocal"] + counts["Failed"] > 0

    book = CalamineWorkbook.from_path(demo / "tables.xlsx")
    printed = set(re.findall(r"Table (\d+)\. ", page_text(demo)))
    assert {name[6:] for name in book.sheet_names if name.startswith("Table ")} == printed
    assert {path.stem for path in (demo / "tables").iterdir()} <= set(book.sheet_names)
    header, *rows = book.get_sheet_by_name("criteria", load_merged_cells=False).to_python()
    limits = [row[header.index("limit")] for row in rows]
    assert limits == pytest.approx([each["limit"] for each in results["criteria"]], rel=1e-15)
    assert book.get_sheet_by_name("Table 1", load_merged_cells=False).to_python()[2][-2:] == [
        "> 75%",
        "Met",
    ]

    if shutil.which("verapdf"):
        subprocess.run(
            ["verapdf", "-f", "2u", demo / "report.pdf"], check=True, capture_output=True
        )
    if browser := shutil.which("chromium"):
        assert_quiet_in(browser, demo / "report.html")


def assert_quiet_in(browser, report):
    """The page asks for nothing, logs nothing, shows every image and fits a phone."""
    from playwright.sync_api import sync_playwright

    with sync_playwright() as driver:
        page = driver.chromium.launch(executable_path=browser).new_page(offline=True)
        requests, messages = [], []
        page.on("request", lambda request: requests.append(request.url))
        page.on("console", messages.append)
        page.on("pageerror", messages.append)
        page.goto(report.as_uri())
        assert [url for url in requests if not url.startswith("data:")] == [report.as_uri()]
        assert not messages
        assert page.evaluate("[...document.images].every(image => image.naturalWidth > 0)")
        page.set_viewport_size({"width": 375, "height": 700})
        assert page.evaluate("document.documentElement.scrollWidth") <= 375


def test_a_missed_criterion_exits_4_and_a_draft_shows_its_gaps(tmp_path):
    keys = plan(criteria={"metric": "sensitivity", "above": 0.743}, subgroups="g")
    study = write_study(tmp_path, CALLS.assign(g=["=1+1", "{=2}"] * 110), keys)
    for _ in range(2):
        run(study, expect=4)
    text = page_text(tmp_path / "out")
    for expected in ("Draft", "criterion was not met", "74.28%", "report.text.intended_use"):
        assert expected in text
    with zipfile.ZipFile(tmp_path / "out" / "tables.xlsx") as book:
        assert b"=1+1" in book.read("xl/sharedStrings.xml")
        assert not any(b"<f" in book.read(name) for name in book.namelist() if "sheets/" in name)


def test_a_report_on_agreement_claims_no_accuracy(tmp_path):
    frame = three_classifiers().assign(split=["tune", "test"] * 200)
    frame.loc[1, "s"] = None
    keys = plan(
        truth={"column": "y", "reference_standard": False},
        classifiers={
            name: {"score": name, "threshold": [{"specificity": 0.8}, 1], "scale": "logit"}
            for name in "st"
        },
        columns={"split": "split", "site": "site"},
        dossier={"status": "final", "guidance": ["fda_diagnostic"]},
    )
    run_here(write_study(tmp_path, frame, keys))
    text = page_text(tmp_path / "out").partition("Plan, with its defaults")[0]
    figures = "".join(path.read_text("utf-8") for path in (tmp_path / "out" / "figures").iterdir())
    assert "PPA" in text
    assert not re.findall(r".{30}(?:ensitivity|pecificity|Truly|wrongly flag).{30}", text + figures)
    assert "report.text" not in page_text(tmp_path / "out")
    assert "Needs author text" in page_text(tmp_path / "out")
