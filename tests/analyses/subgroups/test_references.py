import pytest

from evalcore import InputError
from evalcore.pipeline.check import check
from tests.support.studies import plan, scored, write_study


@pytest.mark.parametrize("cases", ["abcd", "aacd"], ids=["hygiene passes", "hygiene fails"])
def test_check_refuses_a_reference_that_the_data_lack(tmp_path, cases):
    frame = scored([0.9, 0.4], [0.5, 0.1], id=list(cases), sex=list("FMFM"))
    keys = plan(columns={"case": "id"}, subgroups=[{"column": "sex", "reference": "F"}])
    assert check(write_study(tmp_path, frame, keys))[0]["passed"] == (cases == "abcd")
    keys["subgroups"][0]["reference"] = "X"
    with pytest.raises(InputError, match="no level 'X' of 'sex' to be the reference"):
        check(write_study(tmp_path, frame, keys))
