"""The key under which a job's outputs are cached: a digest of all that the job is handed.

The keys of ingest and hygiene come from the plan and the input bytes. Later keys come from what
those two produced, so an edit that leaves the canonical tables as they were, such as shuffling
rows, computes no figure again.
"""

import json
from dataclasses import is_dataclass
from pathlib import Path

from evalcore.history.earlier_results import Earlier
from evalcore.pipeline.cached_tables import CachedTables
from evalcore.pipeline.software import Software
from evalcore.pipeline.sources import Code, Source
from evalcore.store.disk import digest, key_of
from evalcore.study.schema import Study


def key_for(job: str, software: Software, *handed: object) -> str:
    return key_of(
        job, software.versions, software.source_sha256, json.dumps(handed, default=_identity)
    )


def _identity(value: object) -> object:
    match value:
        case Study():
            return value.model_dump(mode="json")
        case CachedTables():
            return value.digests()
        case Source() | Code() | Earlier():
            return value.public()
        case bytes():
            return digest(value)
        case Path():
            return None  # A project that has moved keeps its cache.
        case _ if is_dataclass(value):
            return vars(value)
    raise TypeError(f"A key cannot hold a {type(value).__name__}.")
