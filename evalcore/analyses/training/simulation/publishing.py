"""`evalcore simulate`: run the experiments and publish their report."""

from typing import Any

from evalcore.analyses.training.simulation import report as simulation
from evalcore.analyses.training.simulation.results import simulate
from evalcore.document.old_pages import render_page
from evalcore.pipeline.publishing import with_manifest
from evalcore.pipeline.software import Software
from evalcore.store.disk import as_json, key_of
from evalcore.store.folder import Folder
from evalcore.writers.pdf import render_pdf


def write_simulation(folder: Folder, experiments: int, seed: int, *, pdf: bool) -> dict[str, Any]:
    facts = {
        "simulation": {"experiments": experiments, "seed": seed},
        "software": Software.installed().model_dump(),
    }
    provenance = {"run": key_of(facts), **facts}
    with folder.locked():
        found = simulate(experiments, seed)
        panels, files = {}, dict[str, bytes]()
        for kind, drawn in simulation.draw(found).items():
            named = {f"figures/{kind}-{n}.svg": each for n, each in enumerate(drawn, 1)}
            panels[kind] = [vars(each) | {"file": name} for name, each in named.items()]
            files |= {name: each.svg for name, each in named.items()}
        page = render_page(
            "simulation.html", provenance, found=found, panels=panels, DESIGNS=simulation.DESIGNS
        )
        files |= {"results.json": as_json(found), "report.html": page.encode()}
        try:
            if pdf:
                files["report.pdf"] = render_pdf(page, ())[0]
        finally:  # Without Pango, the HTML is still written.
            folder.publish(with_manifest(files, provenance))
    return found
