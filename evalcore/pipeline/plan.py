"""Everything that a run depends on, resolved and hashed: the study, its files, the software."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from pydantic import BaseModel

from evalcore.errors import InputError, each
from evalcore.history.earlier_results import Earlier, as_lock, locked_facts
from evalcore.history.freeze import caveats, freezes, standing
from evalcore.history.ledger import Ledger, evaluation_id
from evalcore.history.runs import earlier_runs, other_runs
from evalcore.pipeline.analysis import analyses, earlier_keys, earlier_results, note_names
from evalcore.pipeline.replacing import replaced_files
from evalcore.pipeline.software import Software
from evalcore.pipeline.sources import Code, Materials, Source, published_name, side_files
from evalcore.report.authored import Authored
from evalcore.resources import template_files
from evalcore.store.disk import content_digest, key_of
from evalcore.store.folder import is_output
from evalcore.study import files
from evalcore.study.dumps import public_plan
from evalcore.study.fields import Files, Split
from evalcore.study.load import load_study
from evalcore.study.schema import Study


@dataclass(frozen=True)
class Options:
    """What the command line adds to a study file."""

    pdf: bool = True
    data: Sequence[str] = ()
    locked_from: Path | None = None
    cluster: bool = False


class Plan(BaseModel, defer_build=True):
    study: Study
    #: Under each key of `Study.files`, the files and the split that the plan gives each.
    tables: dict[str, list[tuple[Source, Split | None]]]
    #: The author's files by kind (text, logo, font and so on), then by section, name or number.
    assets: dict[str, dict[str, Source]]
    materials: Materials
    #: The result that `--locked-from` names.
    lock: Earlier | None = None
    software: Software
    study_file: Path
    ledger: Path
    #: The study's `freezes` and their `caveats`, its `runs` on other inputs, the `other_runs` of
    #: its folder's frozen plans, and the `ledger`'s other evaluations.
    records: dict[str, list[dict[str, Any]]]
    pdf: bool = True
    #: Whether the PDF was asked for and could not be made, so that the run has not `passed`.
    unfinished: bool = False
    #: Whether jobs go to other machines. It changes no figure.
    cluster: bool = False

    @classmethod
    def of(
        cls, study_file: Path, output: Path | None = None, options: Options | None = None
    ) -> "Plan":
        study, options = load_study(study_file), options or Options()
        for analysis in analyses() if options.locked_from else ():
            study = analysis.under_lock(study)
        folder = study_file.parent.resolve()
        assets = _assets(study, folder)
        named = replaced_files(study, options.data)
        materials = Materials(folder=folder, notes=_notes(output))
        for analysis in analyses():
            materials.code |= analysis.code(study, folder)
        lock = as_lock(options.locked_from, study) if options.locked_from else None
        if lock:
            for analysis in analyses():
                materials.models |= analysis.locked_models(lock, study, materials.code)
        materials.earlier = earlier_results(study, folder)
        source = cache(lambda path: Source.of(path, folder))

        def sources(key: str) -> list[tuple[Source, Split | None]]:
            found = files.find_data(key, named[key], folder, is_output)
            return each(lambda pair: (source(pair[0]), pair[1]), found)

        tables = dict(zip(study.files, each(sources, study.files), strict=True))
        materials.side_files = side_files(tables, study)
        ledger = Ledger.of(study_file, output)
        own = evaluation_id(study, (s.sha256 for found in tables.values() for s, _ in found))
        plan = cls(
            study=study,
            tables=tables,
            assets=assets,
            materials=materials,
            lock=lock,
            software=Software.installed(),
            study_file=folder / study_file.name,
            ledger=ledger.folder,
            records={"freezes": freezes(study_file), "ledger": ledger.earlier(own)},
            pdf=options.pdf,
            cluster=options.cluster,
        )
        plan.records["runs"] = earlier_runs(study_file, plan.inputs_id, ledger.holds)
        plan.records["other_runs"] = other_runs(study_file, plan.inputs_id, ledger.holds)
        read = (source.path for source in plan.test_files)
        plan.records["caveats"] = caveats(study_file, study, read, own, ledger)
        return plan

    @property
    def test_files(self) -> list[Source]:
        """Those that may hold test rows."""
        found = (pair for key in self.study.case_files for pair in self.tables[key])
        return [source for source, split in found if split in (None, "test")]

    @property
    def inputs_id(self) -> str:
        """The same wherever the same bytes are put to the same use, under any names."""
        used = {
            key: sorted((source.sha256, split or "") for source, split in self.tables[key])
            for key in self.study.case_files
        }
        read = self.study.read.model_dump(mode="json", exclude_defaults=True)
        return content_digest([used, read, self.locked_from and self.locked_from["run"]])

    @property
    def freeze(self) -> dict[str, Any] | None:
        code = [file.sha256 for file in self.code.files]
        return standing(self.records["freezes"], self.study, code, self.records["caveats"])

    @property
    def locked_from(self) -> dict[str, Any] | None:
        return locked_facts(self.lock, self.materials.models) if self.lock else None

    @property
    def earlier_seals(self) -> list[dict[str, Any]] | None:
        """None if the study keeps no records, so that their silence would show nothing."""
        return self.records["ledger"] if self.records["ledger"] or self.records["freezes"] else None

    @property
    def earlier_runs(self) -> list[dict[str, Any]] | None:
        """None if the study is not frozen, so that its runs are not recorded."""
        return self.records["runs"] if self.records["freezes"] else None

    @property
    def data(self) -> list[Source]:
        """Every data file, once."""
        return list({s.path: s for found in self.tables.values() for s, _ in found}.values())

    @property
    def code(self) -> Code:
        """All the user's code together."""
        own = self.materials.code.values()
        files = {file.path: file for code in own for file in code.files}
        libraries = {name: version for code in own for name, version in code.libraries.items()}
        return Code(files=list(files.values()), libraries=libraries)

    @property
    def author_files(self) -> list[Source]:
        return [source for sources in self.assets.values() for source in sources.values()]

    def authored(self) -> Authored:
        contents = {
            kind: {role: source.read() for role, source in sources.items()}
            for kind, sources in self.assets.items()
        }
        return Authored.of(self.study.report, contents)

    def public_study(self) -> dict[str, Any]:
        """The study with its defaults filled in, and published names in place of paths."""
        tables = {key: _names(found) for key, found in self.tables.items()}
        folder = self.study_file.parent
        return public_plan(self.study, tables, lambda path: published_name(Path(path), folder))

    def provenance(self) -> dict[str, Any]:
        """What the manifest and the report say of the run. `run` identifies all the rest."""
        earlier = {key: own.public() for key, own in self.materials.earlier.items()}
        facts = {
            "plan": self.public_study(),
            "inputs": [source.public() for source in self.data],
            "author_files": [source.public() for source in self.author_files],
            "software": self.software.model_dump(),
            "records": self.records,
            **{key: earlier.get(key) for key in earlier_keys()},
            "locked_from": self.locked_from,
            "code": self.code.public(),
        }
        return {"run": key_of(facts), **facts}


def _names(found: list[tuple[Source, Split | None]]) -> Files:
    by_split: dict[Split, list[str]] = {}
    for source, split in found:
        if split:
            by_split.setdefault(split, []).append(source.name)
    return by_split or [source.name for source, _ in found]


def _notes(output: Path | None) -> dict[str, str]:
    notes = {}
    for name in note_names():
        with suppress(OSError, UnicodeError):
            if output and (line := (output / name).read_text("ascii").strip()):
                notes[name] = line
    return notes


def _assets(study: Study, folder: Path) -> dict[str, dict[str, Source]]:
    report = study.report
    templates = template_files(folder / report.templates) if report.templates else {}
    if report.templates and not templates:
        raise InputError(
            f"report.templates: {folder / report.templates} holds no .html or .css file. Name a "
            "folder of templates."
        )
    paths: dict[str, Mapping[str, str | Path]] = {
        "text": report.text_files,
        "logo": {"logo": report.logo} if report.logo else {},
        "template": templates,
        **{kind: own for each in analyses() for kind, own in each.author_files(study).items()},
        "font": {str(number): name for number, name in enumerate(report.fonts)},
        "word": {"word": report.word} if isinstance(report.word, str) else {},
    }
    assets = {}
    for kind, names in paths.items():
        most = 10**8 if kind in ("font", "word") else 10**6
        assets[kind] = {role: Source.of(folder / n, folder, most) for role, n in names.items()}
    return assets
