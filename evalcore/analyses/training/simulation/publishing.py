"""`evalcore simulate`: run the experiments and publish their report."""

from typing import Any

from evalcore.analyses.training.simulation import plots
from evalcore.analyses.training.simulation.page import simulation_page
from evalcore.analyses.training.simulation.results import simulate
from evalcore.document.canvas import as_pictures
from evalcore.pipeline.publishing import with_manifest
from evalcore.pipeline.software import Software
from evalcore.report.plots import svg_files
from evalcore.store.disk import as_json, key_of
from evalcore.store.folder import Folder
from evalcore.writers.pdf import render_pdf


def write_simulation(folder: Folder, experiments: int, seed: int, *, pdf: bool) -> dict[str, Any]:
    software = Software.installed().model_dump()
    facts = {"simulation": {"experiments": experiments, "seed": seed}, "software": software}
    run = key_of(facts)
    with folder.locked():
        found = simulate(experiments, seed)
        pictures = as_pictures(plots.draw(found))
        page = simulation_page(found, pictures, software, run)
        files = svg_files(pictures)
        files |= {"results.json": as_json(found), "report.html": page.encode()}
        try:
            if pdf:
                files["report.pdf"] = render_pdf(page, ())[0]
        finally:  # Without Pango, the HTML is still written.
            folder.publish(with_manifest(files, {"run": run, **facts}))
    return found
