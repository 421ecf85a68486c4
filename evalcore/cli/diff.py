"""`evalcore diff`."""

from pathlib import Path
from typing import Annotated

import typer

MOST_SHOWN = 15


def diff(
    first: Annotated[Path, typer.Argument(metavar="A", help="An output folder or a sealed zip.")],
    second: Annotated[Path, typer.Argument(metavar="B", help="The result to compare with it.")],
    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", metavar="FILE", help="Default: diff-<run>-<run>.html."),
    ] = None,
) -> None:
    """Say what changed between two results, here and as a page."""
    from evalcore.archive.diff.command import compare, write_page

    found = compare(first, second)
    page = write_page(found, output)  # First, since printing into a closed pipe ends the command.
    for topic in found.topics:
        print(f"{topic.title}: {topic.summary}")
        for change in topic.changes[:MOST_SHOWN]:
            line = f"  {change.what}: {change.before} -> {change.after}"
            # Names come from the results, and must not be able to rewrite the terminal.
            print("".join(each if each.isprintable() else " " for each in line))
        if len(topic.changes) > MOST_SHOWN:
            print(f"  And {len(topic.changes) - MOST_SHOWN:,} more.")
    print(f"Page: {page}")
