import pytest

from evalcore import InputError
from evalcore.pipeline.check import check
from tests.support.studies import plan, scored, write_study


def test_check_finds_a_margin_that_would_be_judged_nowhere(tmp_path):
    keys = plan(comparison={"margins": {"auc": 0.05}})
    with pytest.raises(InputError, match=r"margins\.auc: this needs two classifiers"):
        check(write_study(tmp_path, scored([0.9, 0.4], [0.5, 0.1]), keys))
