from evalcore.study.fields import Lines, Model
from evalcore.study.keys import Truth
from evalcore.study.schema import Settings


class ClassKeys(Model):
    classes: Lines | None = None


class ClassSettings(Settings):
    keys = {Truth: ClassKeys}  # noqa: RUF012


EXTENSION = ClassSettings()
