"""Only data that a release before 0.3.0 may have read otherwise excuse its results."""

import pytest

from evalcore.archive.comparing.misreadings import misreadings
from evalcore.cases.parts import read_parts
from evalcore.pipeline.plan import Plan
from tests.support.studies import plan, scored, write_study

TRAINED = plan(
    classifiers={"t": {"trainer": "model.py:make", "features": ["x"]}}, columns={"split": "split"}
)
READ = plan(columns={"case": "id", "split": "split", "reader": "reader", "repeat": "x"})


@pytest.mark.parametrize(
    ("keys", "values", "excused"),
    [
        (TRAINED, ["Aa", "AA"], True),
        (TRAINED, ["true", "false"], True),
        (TRAINED, ["north", "south"], False),
        (TRAINED, ["1", "1.0"], False),
        (READ, ["pre", "post"], True),
        (READ, ["session 2", "session 10"], False),
    ],
)
def test_what_is_excused(tmp_path, keys, values, excused):
    (tmp_path / "model.py").write_text("def make(): return 1\n")
    frame = scored([1], [0], x=values, id=[1, 2], reader="A", split=["train", "test"])
    found = Plan.of(write_study(tmp_path, frame, keys))
    parts = read_parts(found.tables, found.study)
    assert any(misreadings(lambda: parts, found.study)) == excused
