"""What fitting needs of the files."""

from evalcore.analyses.training.settings import classifiers_of
from evalcore.cases.ingestion import Ingestion
from evalcore.cases.needs import ColumnNeeds
from evalcore.study.schema import Study


class TrainingIngestion(Ingestion):
    def needs(self, study: Study) -> ColumnNeeds:
        trainable = (each for each in classifiers_of(study).values() if each.trainer)
        return ColumnNeeds(in_training=[name for each in trainable for name in each.features])


EXTENSION = TrainingIngestion()
