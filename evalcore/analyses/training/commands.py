"""`evalcore simulate`."""

from pathlib import Path
from typing import Annotated

import typer

from evalcore.cli.commands import Commands, NoPdf


def simulate(
    output: Annotated[Path, typer.Option("--output", "-o", metavar="DIR")] = Path(
        "results/simulation"
    ),
    experiments: Annotated[int, typer.Option(min=10, max=100_000, metavar="N")] = 900,
    seed: Annotated[int, typer.Option(min=0, max=2**63 - 1, metavar="N")] = 1,
    no_pdf: NoPdf = False,
) -> None:
    """Report on simulated experiments in which the truth is known."""
    from evalcore.analyses.training.simulation.plots import DESIGNS
    from evalcore.analyses.training.simulation.publishing import write_simulation
    from evalcore.store.folder import Folder

    found = write_simulation(Folder(output), experiments, seed, pdf=not no_pdf)
    print("Mean AUC reported on pure noise, where the truth is 0.5:")
    for each in found["designs"]["designs"]:
        print(f"  {DESIGNS[each['design']]:<32}{each['auc_on_noise']['mean']:.3f}")
    print(f"Report: {output / 'report.html'}")


EXTENSION = Commands((simulate,))
