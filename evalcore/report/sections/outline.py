"""The common sections, and their places among the features' own."""

from collections.abc import Iterator, Sequence

from evalcore.document.tables import TableBuilder, blanks, heading
from evalcore.report.extension import Context, SectionPlan, Values
from evalcore.report.sections import author_text, data, hygiene, provenance


def common(context: Context) -> Iterator[SectionPlan]:
    topics, dossier = author_text.topics(context), context.study.submission
    yield SectionPlan("study", "The study", 100, lambda _: {"topics": topics}, topics)
    yield SectionPlan("data", "Data and flow of cases", 300, data.build, is_always_there=True)
    yield SectionPlan("hygiene", "Data hygiene", 310, hygiene.build, is_always_there=True)
    yield SectionPlan("limitations", "Limitations", 700, lambda _: {}, context.is_draft)
    yield SectionPlan("methods", "Methods", 710, lambda _: {})
    yield SectionPlan("provenance", "Provenance", 730, provenance.build, is_always_there=True)
    yield signatures(dossier.signatures if dossier else ())


def signatures(roles: Sequence[str]) -> SectionPlan:
    def build(_: Context) -> Values:
        table = TableBuilder("signatures").head(["Role", "Name", "Signature", "Date"])
        for role in roles:
            table.row(heading(role), *blanks(3))
        return {"signatures": table.done()}

    return SectionPlan("signatures", "Signatures", 740, build, roles)
