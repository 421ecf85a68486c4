from evalcore.study.fields import Lines, Model
from evalcore.study.keys import Truth
from evalcore.study.schema import Settings


class GradeKeys(Model):
    grades: Lines = []  # noqa: RUF012


class GradeSettings(Settings):
    keys = {Truth: GradeKeys}  # noqa: RUF012
    sections = {"limitations": ("accuracy",)}  # noqa: RUF012


EXTENSION = GradeSettings()
