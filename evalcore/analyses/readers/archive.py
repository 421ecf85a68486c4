"""What `verify` knows of a reader study."""

import re
from collections.abc import Iterator

from evalcore.analyses.readers.changes import CHANGES
from evalcore.analyses.readers.settings import columns_of
from evalcore.archive.extension import ArchiveExtension, Spellings
from evalcore.study.schema import Study


class ReadersArchive(ArchiveExtension):
    changes = CHANGES

    def misreadings(self, study: Study, spellings: Spellings) -> Iterator[str]:
        if sessions := columns_of(study).repeat:
            # Names that differ in one count have always been taken in its order.
            names = spellings(sessions)
            if len({re.sub(r"\d+", "", each.lower(), count=1) for each in names}) > 1:
                yield "the order of readers' sessions"


EXTENSION = ReadersArchive()
