"""What a reader study reads beside the cases: who gave each score, and in which session."""

from evalcore.analyses.readers.occasions import ReaderOccasions
from evalcore.analyses.readers.settings import columns_of
from evalcore.cases.ingestion import Ingestion
from evalcore.cases.needs import ColumnNeeds
from evalcore.cases.occasions import Occasions
from evalcore.cases.records import FileRecords
from evalcore.study.schema import Study


class ReaderIngestion(Ingestion):
    def needs(self, study: Study) -> ColumnNeeds:
        columns = columns_of(study)
        return ColumnNeeds(occasion=[name for name in (columns.reader, columns.repeat) if name])

    def occasions(self, records: FileRecords) -> Occasions | None:
        return ReaderOccasions(records) if columns_of(records.study).reader else None


EXTENSION = ReaderIngestion()
