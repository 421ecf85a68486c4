"""A result's files, set against the same files made again from its checked results."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass, replace

from evalcore.archive.files import reading, restyling
from evalcore.archive.files.stored_files import PAGE, PDF, WORD, WORKBOOK, Reader, StoredFiles
from evalcore.document.blocks import Document
from evalcore.errors import InputError, listed
from evalcore.pipeline.own_process import in_own_process
from evalcore.report import plots
from evalcore.report.data_tables import csv_files, data_tables
from evalcore.report.extension import Pictures
from evalcore.results.result import Result
from evalcore.store.stored_result import RESULTS
from evalcore.study.schema import Study
from evalcore.writers.docx import docx_text, reference_doubts, reference_words, write_docx
from evalcore.writers.docx.zipped import unpacked
from evalcore.writers.formats import FORMATS
from evalcore.writers.pdf import PangoMissing, render_pdf

#: The text of each listed format that is not plain text itself.
_READERS = {WORKBOOK: reading.workbook_text}


def _lines(content: bytes) -> list[str]:
    return content.decode(errors="backslashreplace").splitlines()


@dataclass
class OwnFiles(StoredFiles):
    """Of a result that names this release."""

    study: Study
    run_code: bool

    def check(self) -> None:
        stored, result = self.stored, Result(self.stored.results)
        tables = csv_files(result)
        for name, expected in tables.items():
            if self.has(name) and not self.is_same(name, expected):
                self.fault(name, f"it does not follow from {RESULTS}")
        pictures = plots.draw(result, self.study)
        figures = plots.svg_files(pictures)
        for name, expected in figures.items():
            self._check(name, expected, reading.figure_text)
        formats = [each.file for each in FORMATS]
        known = {RESULTS, PAGE, PDF, WORD, *formats, *tables, *figures, *self.check_seal()}
        with self.reading("author/"):
            known |= self._check_author()
        for name in sorted(stored.files.keys() - known):
            self.fault(name, "it is no file of this result")
        if not all(map(self.has, (PAGE, *formats))) or self.found.faults:
            return
        document = None
        with self.reading(PAGE):
            # Their text is right, and other software may have drawn them.
            as_stored = {
                kind: [replace(each, svg=stored.read(each.file).decode()) for each in own]
                for kind, own in pictures.items()
            }
            document = self._check_formats(result, as_stored)
        if not self.found.faults:
            self._check_pdf_and_word(document)

    def _check_pdf_and_word(self, document: Document | None) -> None:
        """Side by side, as a run writes them."""
        authored, word = self.author.authored, None
        with ThreadPoolExecutor(1) as pool:
            if document and WORD in self.stored.files:
                word = pool.submit(
                    in_own_process, write_docx, document, authored.word, authored.fonts
                )
            with self.reading(PAGE):
                self.check_pdf(self.stored.read(PAGE).decode())
        if word:
            with self.reading(WORD):
                self._check_word(word.result())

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
            "reference document": authored.word,
        }
        if kinds := [kind for kind, each in given.items() if each]:
            self.found.as_recorded.append(f"the author's {', '.join(kinds)}")
        return set(self.author.files)

    def _check_formats(self, result: Result, pictures: Pictures) -> Document | None:
        """Gives the document, if it may be built."""
        overridden = bool(self.author.authored.templates)
        if overridden and not self.run_code:
            self.found.overridden = True
            self.found.unchecked.append(
                f"{PAGE}, and so what the other formats repeat of it, since it is made by the "
                "author's templates. If you trust those in author/templates/, add --run-code"
            )
            self.check_data_sheets(data_tables(result))
            return None
        document = self.document(result, pictures)
        page = self.page(document, result, stock=not overridden)
        self._check(PAGE, page.encode(), reading.page_text)
        if overridden and not self.found.faults:
            stock = self.page(self.document(result, pictures, stock=True), result, stock=True)
            # The workbook and Word show the document, whatever the page's frame makes of it.
            self._check_overrides(page, self.page(document, result, stock=True), stock)
        if not self.found.faults:
            for each in FORMATS:
                with self.reading(each.file):
                    expected = each.write(document, data_tables(result))
                    read = _READERS.get(each.file, _lines)
                    if self._differs_but_in_text(each.file, expected, read):
                        self._other_bytes(each.file)
        return document

    def _differs_but_in_text(self, name: str, expected: bytes, read: Reader) -> bool:
        """A zip is unpacked, since its bytes vary with the library that packed them."""
        content = unpacked if expected.startswith(b"PK\3\4") else bytes
        stored = self.stored.read(name)
        if content is unpacked and not reading.holds_only_its_parts(stored):
            raise ValueError("it holds more than the parts that it lists")
        if content(stored) != content(expected):
            return self.same_text(name, expected, read)
        self.found.rendered += 1
        return False

    def _check_word(self, expected: bytes) -> None:
        authored = self.author.authored
        if self._differs_but_in_text(WORD, expected, docx_text):
            if len(authored.fonts) < len(self.study.report.fonts):
                self.found.unchecked.append(
                    f"how {WORD} is drawn, since --data lacks {listed(self.study.report.fonts)}. "
                    "Its text is right"
                )
            else:
                self._other_bytes(WORD)
        if authored.word and (margins := reference_words(authored.word)):
            self.found.as_recorded.append(f"the header and footer of {WORD}: {listed(margins)}")
        if authored.word and (doubts := reference_doubts(authored.word)):
            self.found.overridden = True
            self.found.unchecked.append(
                f"what {WORD} shows a reader, since the author's reference document could change "
                f"or hide a number or verdict, by {'; '.join(doubts[:3])}"
            )

    def _check_overrides(self, page: str, unframed: str, stock: str) -> None:
        doubts = list(restyling.doubts(page, stock))
        # In a section, any words read as the software's own finding, whatever they say.
        if unframed != stock:
            doubts.append("other wording in its sections")
        if not doubts:
            added = restyling.added_words(page, stock)
            quoted = f": {listed(added)}" if added else ""
            self.found.as_recorded.append(
                f"the author's templates, which only restyle or add words to the frame{quoted}"
            )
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
            for own, read in ((unframed, readers[0]), *((page, each) for each in readers)):
                if fault := restyling.contradiction(" ".join(read(own)), " ".join(read(stock))):
                    self.fault(PAGE, f"with the author's CSS or templates, {fault}")
                    return
