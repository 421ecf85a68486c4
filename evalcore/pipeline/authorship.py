"""`author/`: what the author gave a report, published so that the page can be made again.

Text and templates are copies, with the digests that the manifest gives. The logo, the findings and
Word's reference document keep only what a report uses, since they may hold names and times.
"""

import base64
import json
from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path

from evalcore.document.images import data_uri
from evalcore.pipeline.analysis import analyses
from evalcore.pipeline.steps import Files
from evalcore.report.authored import Authored
from evalcore.report.findings import as_findings
from evalcore.store.disk import as_json
from evalcore.store.stored_result import Stored
from evalcore.study.schema import Study

_LOGO, _FINDINGS, _TEMPLATES = "author/logo.png", "author/findings.json", "author/templates/"
_WORD = "author/word.docx"


def _text_file(section: str) -> str:
    return f"author/{section}.md"


def published(authored: Authored, texts: Files, templates: Files) -> Files:
    files = {_text_file(section): content for section, content in texts.items()}
    files |= {_TEMPLATES + name: content for name, content in templates.items()}
    if authored.logo:
        files[_LOGO] = base64.b64decode(authored.logo.partition(",")[2])
    if authored.findings:
        files[_FINDINGS] = as_json(authored.findings)
    if authored.word:
        files[_WORD] = authored.word
    return files


@dataclass(frozen=True)
class Recovered:
    authored: Authored
    #: What `author/` should hold.
    files: Files


def recovered(stored: Stored, study: Study, given: Mapping[str, Path]) -> Recovered:
    """From the author's files that are `given` by digest, or else from the result's own copies.

    A copy that lacks the manifest's digest is left out, so the page will not be the same.
    """
    report, sources = study.report, stored.manifest["author_files"]

    def content(name: str | None, copy: str = "") -> bytes | None:
        digests = [each["sha256"] for each in sources if each["name"] == name]
        if stored.files.get(copy) in digests:
            return stored.read(copy)
        return next((given[each].read_bytes() for each in digests if each in given), None)

    found = {section: content(name, _text_file(section)) for section, name in report.text.items()}
    texts: Files = {section: each for section, each in found.items() if each is not None}
    known = {each["sha256"] for each in sources}
    templates = {
        name.removeprefix(_TEMPLATES): stored.read(name)
        for name, sha256 in stored.files.items()
        if report.templates and name.startswith(_TEMPLATES) and sha256 in known
    }
    named = {kind: own for each in analyses() for kind, own in each.author_files(study).items()}
    kept = named.get("findings", {})
    findings = {role: table for role, name in kept.items() if (table := content(name)) is not None}
    files = {"text": texts, "template": templates, "findings": findings}
    if isinstance(report.word, str):
        copy = stored.read(_WORD) if _WORD in stored.files else None
        files["word"] = {"word": word} if (word := content(report.word) or copy) else {}
    authored = Authored.of(report, files)
    authored = replace(authored, fonts=[*filter(None, map(content, report.fonts))])
    if kept and not findings and _FINDINGS in stored.files:
        authored = replace(authored, findings=as_findings(json.loads(stored.read(_FINDINGS))))
    if report.logo and _LOGO in stored.files:
        authored = replace(authored, logo=data_uri(stored.read(_LOGO), "image/png"))
    return Recovered(authored, published(authored, texts, templates))
