"""The parts of a Word file, and how they refer to each other."""

import datetime
import io
from collections.abc import Iterable
from itertools import count

from docx.opc.constants import CONTENT_TYPE, RELATIONSHIP_TYPE
from docx.opc.coreprops import CoreProperties
from docx.opc.package import OpcPackage
from docx.opc.packuri import PackURI
from docx.opc.part import Part
from docx.oxml.coreprops import CT_CoreProperties

from evalcore.document.blocks import Document
from evalcore.writers.docx.elements import Element, R, printable, select, serialised, w
from evalcore.writers.docx.template import Image, Story, Template
from evalcore.writers.docx.zipped import packed, unpacked

LANGUAGE = "en-GB"
#: Word allows no more characters in a property.
LONGEST_PROPERTY = 255

_RELATIONSHIPS = "http://schemas.openxmlformats.org/officeDocument/2006/relationships/"
_CONTENT_TYPE = "application/vnd.openxmlformats-officedocument.wordprocessingml.{}+xml"
_IMAGE_TYPES = {"png": CONTENT_TYPE.PNG, "emf": CONTENT_TYPE.X_EMF, "wmf": CONTENT_TYPE.X_WMF}
#: The ids of the rules that stand above a page's footnotes.
_SEPARATORS = {"separator": -1, "continuationSeparator": 0}


class WordPackage:
    def __init__(self, template: Template) -> None:
        self.body, self.footnotes = Story(w("body")), Story(w("footnotes"))
        self._template = template
        self._package = OpcPackage()
        self._images: dict[Image, Part] = {}
        self._drawing_ids = count(1)

    def describe(self, document: Document) -> None:
        """Its properties. The only time in them is the study's date."""
        element = CT_CoreProperties.new()
        described = CoreProperties(element)
        described.title = printable(document.title)[:LONGEST_PROPERTY]
        described.subject = printable(document.kind)[:LONGEST_PROPERTY]
        described.identifier = printable(document.footer)[:LONGEST_PROPERTY]
        described.author, described.language = "evalcore", LANGUAGE
        if document.date:
            date = datetime.datetime.fromisoformat(document.date[0])
            described.created = described.modified = date
        kind = CONTENT_TYPE.OPC_CORE_PROPERTIES
        part = Part(PackURI("/docProps/core.xml"), kind, serialised(element))
        self._package.relate_to(part, RELATIONSHIP_TYPE.CORE_PROPERTIES)

    def saved(self, blocks: Iterable[Element], *, compress: bool = True) -> bytes:
        template, section = self._template, self._section()
        parts = [
            ("styles", self._part("styles", Story(template.styles))),
            ("numbering", self._part("numbering", Story(template.numbering))),
            ("settings", self._part("settings", Story(self._settings()))),
        ]
        if template.theme is not None:
            name = PackURI("/word/theme/theme1.xml")
            parts.append(("theme", Part(name, CONTENT_TYPE.OFC_THEME, serialised(template.theme))))
        if len(self.footnotes.root):
            self.footnotes.root[:0] = [
                w("footnote", w("p", w("r", w(kind))), type=kind, id=number)
                for kind, number in _SEPARATORS.items()
            ]
            parts.append(("footnotes", self._part("footnotes", self.footnotes)))
        for number, ((edge, pages), story) in enumerate(sorted(template.margins.items()), 1):
            parts.append((edge, self._part(edge, story, f"{edge}{number}")))
            section.insert(number - 1, w(f"{edge}Reference", type=pages))
            section[number - 1].set(R + "id", f"rId{len(parts)}")
        self.body.root.extend([*(blocks or [w("p")]), section])
        document = Story(w("document", self.body.root), self.body.targets)
        main = self._part("document.main", document, "document")
        for number, (kind, part) in enumerate(parts, 1):
            main.load_rel(_RELATIONSHIPS + kind, part, f"rId{number}")
        self._package.relate_to(main, RELATIONSHIP_TYPE.OFFICE_DOCUMENT)
        out = io.BytesIO()
        self._package.save(out)
        # python-docx stamps each member with the time.
        return packed(unpacked(out.getvalue()), compress=compress)

    def _part(self, kind: str, story: Story, name: str = "") -> Part:
        place = PackURI(f"/word/{name or kind}.xml")
        for drawing in select(story.root, ".//wp:docPr"):
            drawing.set("id", str(next(self._drawing_ids)))
        part = Part(place, _CONTENT_TYPE.format(kind), serialised(story.root))
        for known_as, target in story.targets.items():
            if isinstance(target, Image):
                part.load_rel(RELATIONSHIP_TYPE.IMAGE, self._image(target), known_as)
            else:
                part.load_rel(RELATIONSHIP_TYPE.HYPERLINK, target, known_as, is_external=True)
        return part

    def _image(self, image: Image) -> Part:
        if image not in self._images:
            place = PackURI(f"/word/media/image{len(self._images) + 1}.{image.extension}")
            self._images[image] = Part(place, _IMAGE_TYPES[image.extension], image.content)
        return self._images[image]

    def _section(self) -> Element:
        page = self._template.page
        margins = ("top", "right", "bottom", "left", "header", "footer", "gutter")
        orientation = "landscape" if page.width > page.height else None
        return w(
            "sectPr",
            w("pgSz", w=page.width, h=page.height, orient=orientation),
            w("pgMar", **{name: getattr(page, name) for name in margins}),
            w("titlePg") if "first" in self._template.pages else None,
        )

    def _settings(self) -> Element:
        """Fields are not updated on opening: Word would ask first, and then change the file."""
        separators = [w("footnote", id=number) for number in _SEPARATORS.values()]
        # Without this, Word opens the file in its compatibility mode.
        mode = w(
            "compatSetting",
            name="compatibilityMode",
            uri="http://schemas.microsoft.com/office/word",
            val=15,
        )
        return w(
            "settings",
            w("evenAndOddHeaders") if "even" in self._template.pages else None,
            w("footnotePr", *separators) if len(self.footnotes.root) else None,
            w("compat", mode),
        )
