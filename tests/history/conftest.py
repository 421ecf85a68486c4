import shutil

import pytest

from tests.support.frozen import frozen_and_run


@pytest.fixture(scope="session")
def original(tmp_path_factory):
    return frozen_and_run(tmp_path_factory.mktemp("frozen") / "project")


@pytest.fixture
def home(original, tmp_path):
    return shutil.copytree(original, tmp_path / "moved")
