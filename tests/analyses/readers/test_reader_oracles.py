"""Reader studies, against the answers in tests/oracles."""

import pytest

from tests.support.oracles import assert_agrees


@pytest.mark.parametrize(
    "name",
    [
        "readers, jackknife",
        "readers, delong",
        "readers, unbiased",
        "readers, both",
        "fixed readers",
        "yes/no readers",
    ],
)
def test_panels_match_their_oracles(name):
    assert_agrees(name)
