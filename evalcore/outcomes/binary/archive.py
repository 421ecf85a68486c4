"""What `verify` knows of a binary outcome."""

from collections.abc import Mapping

from evalcore.archive.extension import ArchiveExtension
from evalcore.outcomes.binary.changes import CHANGES


class BinaryArchive(ArchiveExtension):
    changes = CHANGES
    identities: Mapping[str, tuple[str, ...]] = {
        "confusion": ("classifier", "group", "level", "period", "threshold"),
        "curves": ("classifier",),
    }


EXTENSION = BinaryArchive()
