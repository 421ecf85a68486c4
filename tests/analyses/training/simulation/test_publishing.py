import json

from evalcore.analyses.training.simulation.publishing import write_simulation
from evalcore.store.folder import Folder
from tests.support.commands import published


def test_the_report_is_reproducible_and_says_that_it_is_simulated(tmp_path):
    for name in ("one", "two"):
        write_simulation(Folder(tmp_path / name), 10, 1, pdf=False)
    files = published(tmp_path / "one")
    assert files == published(tmp_path / "two")
    assert b"All data are simulated" in files["report.html"]
    assert sum(json.loads(files["results.json"])["designs"]["times_selected"]) == 10 * 30
    assert set(json.loads(files["manifest.json"])["files"]) == set(files) - {"manifest.json"}
