"""What a rendered page says."""

import re

from sklearn.metrics import roc_auc_score

from tests.support.commands import command
from tests.support.direct import run_here
from tests.support.pages import page_text
from tests.support.readers import reader_plan, readings
from tests.support.studies import plan, scored, write_study


def test_a_margin_of_readers_is_in_the_unit_of_its_difference(tmp_path):
    keys = reader_plan(comparison={"margins": {"auc": 0.05, "sensitivity": 0.07}})
    run_here(write_study(tmp_path, readings(), keys))
    text = page_text(tmp_path / "out")
    assert "inferior at 7 pp" in text
    assert "inferior at 0.05" in text
    assert "of the 2 comparisons that have a margin" in text


def test_page_one_sets_a_panel_and_a_classifier_side_by_side_on_the_same_cases(tmp_path):
    frame = readings().assign(a=lambda table: table.a.where(table.case < 20))
    keys = reader_plan(["a", "ai"], readers={"standalone": "ai"})
    run_here(write_study(tmp_path, frame, keys))
    text, read = page_text(tmp_path / "out"), frame[frame.case < 20]
    assert "The panel read only 20 of these cases, 8 of them positive" in text
    assert f"“ai” had {roc_auc_score(read.y, read.ai):.3f} on them" in text


def test_the_guidance_of_a_study_of_readers_points_to_what_it_has(tmp_path):
    keys = reader_plan(dossier={"guidance": ["fda_cad", "stard", "ivdr"]})
    run_here(write_study(tmp_path, readings(), keys))
    text = page_text(tmp_path / "out")
    assert re.search("Standalone performance ?Not in this study", text)
    assert re.search("Predictive values ?Only the readers’ two rates are given", text)
    assert re.search(r"pre-specified or exploratory ?\d Readers", text)


def test_a_goal_that_was_moved_after_freezing_is_exploratory_wherever_it_is_met(tmp_path):
    def study(goal):
        keys = plan(criteria=[{"metric": "auc", "above": goal}])
        return write_study(tmp_path, scored(range(20, 60), range(40)), keys)

    command("freeze", study(0.95))
    said = command("run", study(0.5), "-o", tmp_path / "out", "--no-pdf").stdout
    assert "Exploratory: not as frozen" in said
    assert "changed since it was frozen, in 'criteria" in said
    text = page_text(tmp_path / "out")
    assert "was met. It is exploratory, not as frozen." in text
    assert "All met; exploratory" in text
