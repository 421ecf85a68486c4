import pytest

from evalcore.study.schema import section_names
from tests.support.audits import keys, quarter
from tests.support.direct import run_directly
from tests.support.pages import page_text
from tests.support.studies import QUICK, plan, write_study

STUDIES = {
    "study": (quarter(0, 40), QUICK),
    "audit": (quarter(0, 40), keys()),
    "failed hygiene": (quarter(0, 40).assign(id=1), {"columns": {"case": "id"}}),
}


@pytest.mark.parametrize("kind", STUDIES)
def test_text_for_every_section_is_printed_once(tmp_path, kind):
    frame, more = STUDIES[kind]
    text = {name: f"Words on {name} here." for name in section_names() if name != "model_card"}
    run_directly(write_study(tmp_path, frame, plan(report={"text": text}, **more)))
    page = page_text(tmp_path / "out")
    assert {name: page.count(words) for name, words in text.items()} == dict.fromkeys(text, 1)
