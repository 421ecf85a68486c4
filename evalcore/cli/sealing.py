"""`evalcore freeze`, `seal` and `verify`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from evalcore.errors import Exit, InputError, listed

if TYPE_CHECKING:
    from evalcore.workflow.verify import Verification

MOST_SHOWN = 200


def freeze(study: Annotated[Path, typer.Argument(metavar="STUDY", help="The study file.")]) -> None:
    """Fix a plan before the test data exist."""
    from evalcore.workflow import freeze as workflow

    record, new = workflow.freeze(study)
    print(f"{'Frozen' if new else 'Already frozen'}: plan SHA-256 {record['sha256']}")
    if not record["binding"]:
        print(
            "Results may have been seen, so this is only recorded as an amendment. Reports still "
            "mark what differs from the earlier freeze as exploratory."
        )
    elif not record["before_data"]:
        print("Files that may hold test data already existed, and reports will say so.")
    if record["before_data"] and (doubts := workflow.misspelt(study)):
        print(*doubts, "Correct any slip and freeze again before the test data come.", sep="\n")
    print(f"Record: {workflow.record_of(study)}. Lodge the hash with someone else to date it.")


def seal(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="The output folder of a run.")],
    with_data: Annotated[
        bool, typer.Option("--with-data", help="Include the input files, with every row.")
    ] = False,
    study: Annotated[
        Path | None,
        typer.Option("--study", metavar="STUDY", help="The study file, if it cannot be found."),
    ] = None,
) -> None:
    """Archive a result as one zip, and add it to the study's ledger."""
    from evalcore.workflow import seal as workflow

    sealed = workflow.seal(folder, study_file=study, with_data=with_data)
    print(f"{'Sealed' if sealed.new else 'Already sealed'}: {sealed.bundle}")
    print(f"SHA-256: {sealed.line['bundle_sha256']}")
    print(f"Ledger: {sealed.ledger}, seal {sealed.line['seal']}")
    if sealed.left_out:
        print(f"Not sealed, as evalcore did not write them: {listed(sealed.left_out)}.")
    if with_data:
        print("The zip holds the input files, with their identifiers.")


def verify(
    result: Annotated[Path, typer.Argument(metavar="DIR_OR_ZIP")],
    more: Annotated[list[Path] | None, typer.Argument(metavar="", hidden=True)] = None,
    data: Annotated[
        list[Path] | None,
        typer.Option(metavar="FILE...", help="The input files or their folder, to recompute from."),
    ] = None,
    run_code: Annotated[
        bool, typer.Option("--run-code", help="Allow a trainer that the plan names to run.")
    ] = False,
    cores: Annotated[int | None, typer.Option(min=1, metavar="N", help="Default: all.")] = None,
) -> None:
    """Check a result's hashes and, given its data, recompute every figure."""
    from evalcore.workflow import verify as workflow

    if more and not data:
        raise InputError("Name one result, and put data files after --data.")
    found = workflow.verify(result, [*(data or ()), *(more or ())], run_code=run_code, cores=cores)
    for line in _account(found):
        # Names come from the result, and must not be able to rewrite the terminal.
        print("".join(each if each.isprintable() else ascii(each)[1:-1] for each in line))
    raise typer.Exit(Exit.OK if found.agrees else Exit.TOOL)


def _account(found: "Verification") -> list[str]:
    lines = [f"Hashes: all {found.files} files agree, for run {found.run[:12]}."] * bool(
        found.files
    )
    agreement, differences = found.agreement, list(found.faults)
    if agreement:
        differences += agreement.differences
        lines.append(
            f"Recomputed from the data, without the cache: {agreement.numbers:,} numbers compared, "
            f"with a tolerance of {agreement.relative:g} relative or {agreement.absolute:g} "
            f"absolute. Within it but not exactly equal: {agreement.inexact:,}."
        )
        if found.software:
            advice = " To rule that out, verify with the recorded versions." * bool(differences)
            lines.append(f"The software differs: {'; '.join(found.software)}.{advice}")
        if agreement.added or agreement.reworded:
            lines.append(
                f"Not compared: {agreement.added:,} records and fields that only this release "
                f"writes, and {agreement.reworded:,} texts that it words differently."
            )
        if any(found.replayed):
            freezes, seals = found.replayed
            lines.append(f"Replayed as recorded: freezes {freezes}, earlier seals {seals}.")
    lines += [f"Differs: {each}" for each in differences[:MOST_SHOWN]]
    if len(differences) > MOST_SHOWN:
        lines.append(f"And {len(differences) - MOST_SHOWN:,} more.")
    if differences:
        rest = "" if agreement else " Nothing was recomputed."
        return [*lines, f"NOT VERIFIED. Differences: {len(differences):,}.{rest}"]
    if agreement:
        return [*lines, "Verified by hashes and by recomputing."]
    return [*lines, "Verified by hashes only. Nothing was recomputed; for that, add --data."]
