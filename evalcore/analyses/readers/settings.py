"""The keys of a reader study. docs/readers.md describes them."""

from typing import TYPE_CHECKING, Literal

from evalcore.errors import suggestion
from evalcore.study.fields import Lines, Model, plain

if TYPE_CHECKING:
    from evalcore.study.schema import Study

MOST_READERS = 500


class Readers(Model):
    effect: Literal["random", "fixed"] = "random"
    covariance: Literal["jackknife", "delong", "unbiased"] = "jackknife"
    interval: Literal["orh", "orh_logit"] = "orh_logit"
    standalone: Lines = []


def check_readers(study: "Study") -> None:
    """Raise ValueError where one key needs another."""
    columns = study.columns
    if not columns.reader:
        if columns.repeat or study.readers != Readers():
            raise ValueError("`readers` and columns.repeat need columns.reader. Name that column")
        return
    if study.audit:
        raise ValueError("columns.reader: an audit does not analyse readers. Remove one of them")
    named = [name for name in study.columns.model_dump().values() if name]
    named += [study.truth.column, *(each.column for each in study.subgroups), *study.features]
    for role, name in (("reader", columns.reader), ("repeat", columns.repeat)):
        if name and list(map(plain, named)).count(plain(name)) > 1:
            raise ValueError(f"columns.{role}: the plan also uses {name!r} for cases. Keep one use")
    for name in study.readers.standalone:
        if name not in study.classifiers:
            hint = suggestion(name, study.classifiers).rstrip(".")
            raise ValueError(f"readers.standalone: {name!r} is not a classifier. {hint}")
    if study.readers.covariance == "unbiased" and (columns.subject or columns.weight):
        raise ValueError(
            "readers.covariance: `unbiased` cannot allow for subjects or weights. Use `jackknife`"
        )


def settings_of(study: "Study") -> Readers:
    return study.readers
