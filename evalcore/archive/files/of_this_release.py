"""A result's files, set against the same files made again from its checked results."""

import logging
from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from copy import deepcopy
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import zip_longest
from pathlib import Path

import yaml
from pypdf.errors import PyPdfError

from evalcore.archive.files import reading, restyling
from evalcore.archive.verification import Verification
from evalcore.errors import InputError, listed
from evalcore.pipeline import authorship, render, replay
from evalcore.report.build import render_html
from evalcore.results.queries import Record, Results
from evalcore.store.folder import MANIFEST
from evalcore.store.stored_result import MALFORMED, RESULTS, UNREADABLE, Stored
from evalcore.study.schema import Study
from evalcore.writers import csv as exports
from evalcore.writers.pdf import PangoMissing, render_pdf
from evalcore.writers.xlsx import make_workbook

PAGE, PDF, WORKBOOK = "report.html", "report.pdf", "tables.xlsx"
Reader = Callable[[bytes], list[str]]


@dataclass
class StoredFiles:
    """The checks that hold for a result of any release."""

    stored: Stored
    #: None if this release refuses the plan.
    study: Study | None
    #: The author's files that were given, by digest.
    originals: Mapping[str, Path]
    found: Verification

    @cached_property
    def author(self) -> authorship.Recovered:
        assert self.study
        return authorship.recovered(self.stored, self.study, self.originals)

    def fault(self, name: str, fault: str) -> None:
        self.found.faults.append(f"{name}: {fault}")

    @contextmanager
    def reading(self, name: str) -> Iterator[None]:
        """A file that is made to fit its hash may hold anything."""
        try:
            yield
        except (*UNREADABLE, *MALFORMED, PyPdfError, yaml.YAMLError) as error:
            self.fault(name, f"evalcore did not write it ({str(error)[:200]})")

    def has(self, name: str) -> bool:
        if name not in self.stored.files:
            self.fault(name, "it is missing")
        return name in self.stored.files

    def is_same(self, name: str, expected: bytes) -> bool:
        same = self.stored.read(name) == expected
        self.found.rendered += same
        return same

    def same_text(self, name: str, expected: bytes, read: Reader) -> bool:
        """Names the first text that differs."""
        with self.reading(name):
            for old, new in zip_longest(read(self.stored.read(name)), read(expected), fillvalue=""):
                if old != new:
                    self.fault(name, misprint(old, new))
                    return False
            return True
        return False

    def page(self, results: Results, panels: render.Index, *, stock: bool = False) -> str:
        """`stock` is without the author's templates."""
        assert self.study
        authored = replace(self.author.authored, templates={}) if stock else self.author.authored
        # Release 0.1.0 knew no lock.
        provenance = {"locked_from": None} | self.stored.manifest
        provenance["results_sha256"] = self.stored.files[RESULTS]
        return render_html(results, self.study, provenance, panels, authored)

    def check_seal(self) -> set[str]:
        """The files that a seal adds. Gives their names."""
        stored = self.stored
        if not stored.sealed:
            return set()
        companions = replay.companions(stored.manifest)
        for name, expected in companions.items():
            if self.has(name) and not self.is_same(name, expected):
                self.fault(name, "it does not follow from the manifest")
        inputs = replay.sealed_with_data(stored.manifest)["inputs"]
        data = {replay.bundled_name(n, each): each["sha256"] for n, each in enumerate(inputs, 1)}
        for name, sha256 in data.items():
            if stored.files.get(name, sha256) != sha256:
                self.fault(name, "it is not the input that the manifest names")
        return {MANIFEST, *companions, *data}

    def check_workbook(self, page: str, tables: dict[str, list[Record]]) -> bool:
        """Whether it has the right cells, but other bytes."""
        with self.reading(WORKBOOK):
            expected = make_workbook(page, tables, self.study.date if self.study else None)
            parts = map(reading.workbook_parts, (self.stored.read(WORKBOOK), expected))
            if next(parts) != next(parts):
                return self.same_text(WORKBOOK, expected, reading.workbook_text)
            self.found.rendered += 1
        return False

    def check_pdf(self, page: str) -> None:
        """No manifest names Pango or the system's fonts, so other bytes alone are no difference."""
        if PDF not in self.stored.files:
            return
        with self.reading(PDF):
            fonts = self.author.authored.fonts if self.study else []
            try:
                expected, _ = render_pdf(page, fonts)
            except PangoMissing:
                self.found.unchecked.append(f"{PDF}, since Pango is missing")
                return
            if self.is_same(PDF, expected):
                return
            logging.getLogger("pypdf").setLevel(logging.ERROR)
            if fault := _other_figures(self.stored.read(PDF), expected, page):
                self.fault(PDF, fault)
            elif self.study and len(fonts) < len(self.study.report.fonts):
                self.found.unchecked.append(
                    f"how {PDF} is drawn, since --data lacks {listed(self.study.report.fonts)}. "
                    "Its text has the page's numbers and verdicts"
                )
            else:
                self.found.unchecked.append(
                    f"how {PDF} is drawn, which other fonts or another Pango may change. Its text "
                    "has the page's numbers and verdicts"
                )


def misprint(old: str, new: str) -> str:
    """Two texts, from shortly before they part."""
    parted = next((n for n, (a, b) in enumerate(zip_longest(old, new)) if a != b), 0)
    start = max(parted - 40, 0)
    return f"it says {old[start:][:120]!r} where the results give {new[start:][:120]!r}"


def _other_figures(stored: bytes, expected: bytes, page: str) -> str | None:
    """Lines and pages may break elsewhere, which moves text and repeats headers."""
    old, new = (
        [reading.figures_in(text) for text in reading.pdf_pages(each)]
        for each in (stored, expected)
    )
    if list(map(sorted, old)) == list(map(sorted, new)):
        moved = [n for n, (a, b) in enumerate(zip(old, new, strict=True), 1) if a != b]
        return f"page {moved[0]} has its numbers or verdicts in other places" if moved else None
    repeated = set(reading.figures_in(" ".join(reading.Page.of(page).repeated)))
    repeated.update(*(set.intersection(*map(set, pages)) for pages in (old, new) if pages[1:]))
    was, now = (Counter(each for text in pages for each in text) for pages in (old, new))
    extra, lacking = (
        [each for each in a - b if each not in repeated or each not in b]
        for a, b in ((was, now), (now, was))
    )
    if extra or lacking:
        return f"it has {listed(extra) or 'nothing'} where the page has {listed(lacking) or 'none'}"
    return None


@dataclass
class OwnFiles(StoredFiles):
    """Of a result that names this release."""

    study: Study
    run_code: bool

    def check(self) -> None:
        stored, results = self.stored, Results(self.stored.results)
        tables = render.table_files(results)
        for name, expected in tables.items():
            if self.has(name) and not self.is_same(name, expected):
                self.fault(name, f"it does not follow from {RESULTS}")
        index, figures = render.drawn(results, self.study)
        for name, expected in figures.items():
            self._check(name, expected, reading.figure_text)
        known = {RESULTS, PAGE, PDF, WORKBOOK, *tables, *figures, *self.check_seal()}
        with self.reading("author/"):
            known |= self._check_author()
        for name in sorted(stored.files.keys() - known):
            self.fault(name, "it is no file of this result")
        if not (self.has(PAGE) and self.has(WORKBOOK)) or self.found.faults:
            return
        with self.reading(PAGE):
            self._check_page(results, index)
        if not self.found.faults:
            with self.reading(PAGE):
                page = stored.read(PAGE).decode()
                if self.check_workbook(page, exports.records(results)):
                    self._other_bytes(WORKBOOK)
                self.check_pdf(page)

    def _check(self, name: str, expected: bytes, read: Reader) -> None:
        differs = self.has(name) and not self.is_same(name, expected)
        if differs and self.same_text(name, expected, read):
            self._other_bytes(name)

    def _other_bytes(self, name: str) -> None:
        if self.found.software:
            self.found.unchecked.append(
                f"how {name} is drawn, which other software may change. Its text is right"
            )
        else:
            self.fault(name, "its text is right, but it is not drawn as the results give it")

    def _check_author(self) -> set[str]:
        for name, expected in self.author.files.items():
            if self.has(name) and self.stored.read(name) != expected:
                self.fault(name, "it does not follow from the author's file")
        authored = self.author.authored
        given = {
            "text": authored.text,
            "logo": authored.logo,
            "findings": authored.findings,
        }
        if kinds := [kind for kind, each in given.items() if each]:
            self.found.as_recorded.append(f"the author's {', '.join(kinds)}")
        return set(self.author.files)

    def _check_page(self, results: Results, index: render.Index) -> None:
        if self.author.authored.templates and not self.run_code:
            self.found.overridden = True
            self.found.unchecked.append(
                f"{PAGE}, and so what {PDF} and {WORKBOOK} repeat of it, since it is made by the "
                "author's templates. If you trust those in author/templates/, add --run-code"
            )
            return
        panels = render.with_svg(index, self.stored.read)
        # This comes first, since a template can alter the results that it is given.
        page = stock = self.page(results, panels, stock=True)
        if self.author.authored.templates:
            page = self.page(Results(deepcopy(results.content)), panels)
        self._check(PAGE, page.encode(), reading.page_text)
        if page != stock and not self.found.faults:
            self._check_overrides(page, stock)

    def _check_overrides(self, page: str, stock: str) -> None:
        if not (doubts := list(restyling.doubts(page, stock))):
            self.found.as_recorded.append("the author's templates, which only restyle or add words")
            return
        self.found.overridden = True
        self.found.unchecked.append(
            f"what {PAGE} and {PDF} show a reader, since the author's CSS or templates could "
            f"change or hide a number or verdict, by {'; '.join(doubts[:3])}"
        )
        fonts = self.author.authored.fonts
        readers: list[Callable[[str], list[str]]] = [
            lambda html: reading.page_text(html.encode()),
            # Only once it is laid out does a page show the text that styles add or remove.
            lambda html: reading.pdf_pages(render_pdf(html, fonts)[0]),
        ]
        with suppress(PangoMissing, InputError):
            for read in readers:
                if fault := restyling.contradiction(" ".join(read(page)), " ".join(read(stock))):
                    self.fault(PAGE, f"with the author's CSS or templates, {fault}")
                    return
