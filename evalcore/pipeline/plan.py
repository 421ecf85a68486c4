"""Everything that a run depends on, resolved and hashed: the study, its files, the software."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from pydantic import BaseModel

from evalcore.document.authored import Authored, template_files
from evalcore.errors import InputError, each
from evalcore.history.earlier_results import (
    Earlier,
    as_baseline,
    as_lock,
    locked_facts,
    recorded_baseline,
    without_refits,
)
from evalcore.history.freeze import caveats, freezes, standing
from evalcore.history.ledger import Ledger, evaluation_id
from evalcore.history.runs import earlier_runs, other_runs
from evalcore.pipeline.replacing import replaced_files
from evalcore.pipeline.software import Software
from evalcore.pipeline.sources import Code, Source, published_name
from evalcore.store.disk import content_digest, key_of
from evalcore.store.folder import is_output
from evalcore.study import files
from evalcore.study.fields import Split
from evalcore.study.load import load_study
from evalcore.study.schema import Study, file_key, refits_key

_MOST_ASSET_BYTES = dict.fromkeys(("text", "logo", "template", "findings"), 10**6) | {"font": 10**8}


@dataclass(frozen=True)
class Options:
    """What the command line adds to a study file."""

    pdf: bool = True
    data: Sequence[str] = ()
    locked_from: Path | None = None
    cluster: bool = False


class Plan(BaseModel):
    study: Study
    #: Under each key of `Study.files`, the files and the split that the plan gives each.
    tables: dict[str, list[tuple[Source, Split | None]]]
    #: The author's files by kind (text, logo, template, font), then by section, name or number.
    assets: dict[str, dict[str, Source]]
    #: By classifier, the trainers that this study runs.
    trainers: dict[str, Code] = {}
    software: Software
    study_file: Path
    ledger: Path
    #: The study's `freezes` and their `caveats`, its `runs` on other inputs, the `other_runs` of
    #: its folder's frozen plans, and the `ledger`'s other evaluations.
    records: dict[str, list[dict[str, Any]]]
    #: Under `baseline` and `locked_from`, the earlier results that the run builds on.
    earlier: dict[str, Earlier] = {}
    recorded_baseline: str | None = None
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
        study = without_refits(study) if options.locked_from else study
        folder = study_file.parent.resolve()
        assets = {
            kind: {
                role: Source.of(folder / name, folder, _MOST_ASSET_BYTES[kind])
                for role, name in names.items()
            }
            for kind, names in _asset_paths(study, folder).items()
        }
        named, earlier = replaced_files(study, options.data), {}
        trainers = {name: Code.of(name, study.classifiers[name], folder) for name in study.trained}
        if options.locked_from:
            earlier["locked_from"] = as_lock(options.locked_from, study)
            for name, code in trainers.items():
                code.require_as_in(earlier["locked_from"], name)
        if study.audit and study.audit.baseline_result:
            earlier["baseline"] = as_baseline(folder / study.audit.baseline_result)
        source = cache(lambda path: Source.of(path, folder))

        def sources(key: str) -> list[tuple[Source, Split | None]]:
            found = files.find_data(key, named[key], folder, is_output)
            return each(lambda pair: (source(pair[0]), pair[1]), found)

        tables = dict(zip(study.files, each(sources, study.files), strict=True))
        ledger = Ledger.of(study_file, output)
        own = evaluation_id(study, (s.sha256 for found in tables.values() for s, _ in found))
        plan = cls(
            study=study,
            tables=tables,
            assets=assets,
            trainers=trainers,
            software=Software.installed(),
            study_file=folder / study_file.name,
            ledger=ledger.folder,
            records={"freezes": freezes(study_file), "ledger": ledger.earlier(own)},
            earlier=earlier,
            recorded_baseline=recorded_baseline(output),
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
    def baseline(self) -> dict[str, Any] | None:
        return self.earlier["baseline"].public() if "baseline" in self.earlier else None

    @property
    def locked_from(self) -> dict[str, Any] | None:
        return locked_facts(self.earlier["locked_from"]) if "locked_from" in self.earlier else None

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
    def refit_scores(self) -> dict[str, list[Source]]:
        return refit_files(self.tables, self.study)

    @property
    def code(self) -> Code:
        """All trainers together."""
        own = self.trainers.values()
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
        study = self.study.model_dump(mode="json")
        names = {
            kind: {role: source.name for role, source in sources.items()}
            for kind, sources in self.assets.items()
        }
        study["data"] = self._public_files("data")
        study["truth"]["file"] = self._public_files("truth.file")
        for name, classifier in study["classifiers"].items():
            classifier["file"] = self._public_files(file_key(name))
            classifier["refit_scores"] = self._public_files(refits_key(name))
            classifier["trainer"] = self._public_path(classifier["trainer"])
            classifier["depends_on"] = list(map(self._public_path, classifier["depends_on"]))
        report = study["report"]
        report["text"] |= names["text"]
        report["logo"] = names["logo"].get("logo")
        report["fonts"] = list(names["font"].values())
        report["templates"] = self._public_path(report["templates"])
        if audit := study["audit"]:
            audit["findings"] = next(iter(names["findings"].values()), None)
            audit["baseline_result"] = self._public_path(audit["baseline_result"])
        return study

    def _public_path(self, name: str | None) -> str | None:
        return name and published_name(Path(name), self.study_file.parent)

    def _public_files(self, key: str) -> list[str] | dict[Any, list[str]] | None:
        names: dict[Any, list[str]] = {}
        for source, split in self.tables.get(key, []):
            names.setdefault(split, []).append(source.name)
        return names.get(None, names) or None

    def provenance(self) -> dict[str, Any]:
        """What the manifest and the report say of the run. `run` identifies all the rest."""
        facts = {
            "plan": self.public_study(),
            "inputs": [source.public() for source in self.data],
            "author_files": [source.public() for source in self.author_files],
            "software": self.software.model_dump(),
            "records": self.records,
            "baseline": self.baseline,
            "locked_from": self.locked_from,
            "code": self.code.public(),
        }
        return {"run": key_of(facts), **facts}


def refit_files(
    tables: Mapping[str, list[tuple[Source, Split | None]]], study: Study
) -> dict[str, list[Source]]:
    """By classifier, the files that hold the scores of refits made elsewhere."""
    named = (name for name, classifier in study.classifiers.items() if classifier.refit_scores)
    return {name: [source for source, _ in tables[refits_key(name)]] for name in named}


def _asset_paths(study: Study, folder: Path) -> dict[str, Mapping[str, str | Path]]:
    report = study.report
    templates = template_files(folder / report.templates) if report.templates else {}
    if report.templates and not templates:
        raise InputError(
            f"report.templates: {folder / report.templates} holds no .html or .css file. Name a "
            "folder of templates."
        )
    return {
        "text": {
            section: text
            for section, text in report.text.items()
            if "\n" not in text and text.lower().endswith((".md", ".markdown", ".txt"))
        },
        "logo": {"logo": report.logo} if report.logo else {},
        "template": templates,
        "findings": {Path(kept).name: kept}
        if (kept := study.audit and study.audit.findings)
        else {},
        "font": {str(number): name for number, name in enumerate(report.fonts)},
    }
