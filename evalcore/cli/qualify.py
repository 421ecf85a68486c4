"""`evalcore qualify`."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from evalcore.cli.commands import NoPdf
from evalcore.errors import Exit


def qualify(
    output: Annotated[
        Path, typer.Option("--output", "-o", metavar="DIR", help="Nothing in it is overwritten.")
    ] = Path("results/qualification"),
    no_pdf: NoPdf = False,
) -> None:
    """Test this installation against known answers, and write a validation report."""
    from evalcore.qualification import report

    report.check_folder(output)
    print("Running the reference cases and the coverage simulation", file=sys.stderr)
    results = report.qualification()
    for group in results["groups"]:
        failed = [case for case in group["cases"] if not case["passed"]]
        print(
            f"{group['title']}: {len(group['cases']) - len(failed)} of {len(group['cases'])} pass"
        )
        for case in failed:
            print(
                f"  FAIL {case['name']}: expected {case['expected']}, observed {case['observed']}"
            )
        if group["error"]:
            print(f"  {group['error']}")
    for path in report.write(results, output, pdf=not no_pdf):
        print(f"Wrote {path}")
    raise typer.Exit(Exit.OK if results["passed"] else Exit.TOOL)
