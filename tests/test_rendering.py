"""What a rendered page says."""

from tests.helpers import run, write_study
from tests.test_readers import plan, readings
from tests.test_report import page_text


def test_a_margin_of_readers_is_in_the_unit_of_its_difference(tmp_path):
    keys = plan(comparison={"margins": {"auc": 0.05, "sensitivity": 0.07}})
    run(write_study(tmp_path, readings(), keys))
    text = page_text(tmp_path / "out")
    assert "inferior at 7 pp" in text
    assert "inferior at 0.05" in text
