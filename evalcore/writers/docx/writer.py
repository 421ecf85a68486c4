"""The order of a report: page one, the contents and the guide, the sections; and the margins."""

import base64
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from evalcore.document.blocks import Document, Figure, Heading, Section, plain, walk
from evalcore.writers.docx.body import Body, Surroundings, picture, size_of
from evalcore.writers.docx.elements import (
    Element,
    W,
    field_end,
    field_start,
    printable,
    put,
    select,
    w,
    words,
)
from evalcore.writers.docx.numbering import numbered
from evalcore.writers.docx.package import WordPackage
from evalcore.writers.docx.plots import rasterised
from evalcore.writers.docx.template import PAPERS, Story, Template
from evalcore.writers.docx.text import Look

#: In inches, the most room that the logo takes. A small one is shown at a screen's resolution.
_LOGO_WIDTH, _LOGO_HEIGHT, _SCREEN_DPI = 140 / 72, 45 / 72, 96
_LONG_TITLE, _LONG_TITLE_SIZE, _TITLE_IN_HEADER = 110, 16, 80
#: In twips, the room for a section's number in the contents.
_NUMBER_WIDTH = 440


def write(document: Document, reference: Template | None, fonts: Sequence[bytes]) -> bytes:
    template = reference or Template(PAPERS[document.paper])
    figures = [node for node in walk(document.blocks) if isinstance(node, Figure)]
    svgs = list(dict.fromkeys(picture.svg for each in figures for picture in each.pictures))
    package = WordPackage(template)
    body = Body(document, template, package, dict(zip(svgs, rasterised(svgs, fonts), strict=True)))
    elements = [
        *_title(document, body),
        *_summary(document, body),
        *_contents(document, body),
        *body.blocks(document.guide, Surroundings(body.runs)),
    ]
    for section in document.sections:
        starts_page = section.is_appendix or section is document.sections[0]
        elements += _section(section, body, starts_page=starts_page)
    _fill_margins(template, document, body)
    package.describe(document)
    return package.saved(body.spaced(elements))


def _right_tab(body: Body, leader: str | None = None) -> Element:
    return w("tab", val="right", leader=leader, pos=body.page.text_width)


def _title(document: Document, body: Body) -> Iterator[Element]:
    runs = body.runs
    if document.logo:
        png = base64.b64decode(document.logo.partition(",")[2])
        width, height = size_of(png)
        dpi = max(_SCREEN_DPI, width / _LOGO_WIDTH, height / _LOGO_HEIGHT)
        yield runs.paragraph("Report Logo", [picture(png, "logo.png", "Logo", dpi, runs)])
    look = Look("Report Masthead")
    line = runs.of([document.kind], look.within("Report Label"))
    if document.date:
        line += [w("r", w("tab")), *runs.of([document.date[1]], look.within("Report Detail"))]
    yield runs.paragraph(look.paragraph, line, w("tabs", _right_tab(body)))
    title = runs.of([document.title], Look("Title"))
    if len(document.title) > _LONG_TITLE and body.styles.size("Title") > _LONG_TITLE_SIZE:
        title[0].insert(0, w("rPr", w("sz", val=2 * _LONG_TITLE_SIZE)))
    yield runs.paragraph("Title", body.bookmarks.around("summary", title))


def _summary(document: Document, body: Body) -> list[Element]:
    elements = body.blocks(document.summary, Surroundings(body.runs))
    # A company's sections may each start a page, but page one must hold together.
    if body.styles.find("heading 1", "w:pPr/w:pageBreakBefore") is not None:
        for element in elements:
            if element[0][0].get(W + "val") == body.styles.id("heading 1"):
                put(element[0], w("pageBreakBefore", val=0))
    return elements


def _contents(document: Document, body: Body) -> Iterator[Element]:
    """A field whose entries are links. Only Word knows the pages, and adds them on an update."""
    runs = body.runs
    headings = [each for each in document.summary if isinstance(each, Heading) and each.level <= 2]
    entries = [("summary", "", plain(each.content)) for each in headings]
    entries += [(each.id, each.number, each.title) for each in document.sections]
    if not entries:
        return
    paragraphs = []
    for place, number, title in entries:
        text = [w("r", words(number), w("tab")), *runs.of([title], Look("toc 1"))]
        link = w("hyperlink", *text, anchor=body.bookmarks.name(place))
        tabs = w("tabs", w("tab", val="left", pos=_NUMBER_WIDTH), _right_tab(body, "dot"))
        paragraphs.append(runs.paragraph("toc 1", [link], tabs))
    paragraphs[0][1:1] = list(field_start(r'TOC \o "1-1" \h \z'))
    paragraphs[-1].append(field_end())
    said = body.bookmarks.around("contents", runs.of(["Contents"], Look("TOC Heading")))
    heading = runs.paragraph("TOC Heading", said, w("pageBreakBefore"))
    # In this frame, Word offers its "Update Table" button.
    gallery = w("docPartObj", w("docPartGallery", val="Table of Contents"), w("docPartUnique"))
    yield w("sdt", w("sdtPr", gallery), w("sdtContent", heading, *paragraphs))


def _section(section: Section, body: Body, *, starts_page: bool) -> list[Element]:
    heading = body.runs.paragraph(
        "heading 1",
        body.bookmarks.around(section.id, body.runs.of([section.title], Look("heading 1"))),
        w("pageBreakBefore") if starts_page else None,
        numbered(body.numbering.appendices) if section.is_appendix else None,
    )
    numbers = body.numbering.is_companys and not section.is_appendix
    return [
        heading,
        *body.blocks(section.blocks, Surroundings(body.runs, numbers_headings=numbers)),
    ]


def _fill_margins(template: Template, document: Document, body: Body) -> None:
    """Every page names the run and has its number, whatever a company's footer holds."""
    title = " ".join(document.title.split())
    if len(title) > _TITLE_IN_HEADER:
        title = title[: _TITLE_IN_HEADER - 1].rsplit(" ", 1)[0] + "…"
    has_header = any(edge == "header" for edge, _ in template.margins)
    for pages in template.pages:
        header = template.margins.setdefault(("header", pages), Story(w("hdr")))
        footer = template.margins.setdefault(("footer", pages), Story(w("ftr")))
        runs, look = replace(body.runs, story=footer), Look("Report Run")
        if not len(header.root):
            shown = pages != "first" and not has_header
            field = runs.field("TITLE", title, Look("header")) if shown else []
            header.root.append(runs.paragraph("header", field))
        codes = [code for story in (header, footer) for code in _fields(story.root)]
        line = runs.of([document.footer], look)
        if not any(code.text.split()[0] == "PAGE" for code in codes):
            line += [w("r", w("tab"), words("Page ")), *runs.field("PAGE", "1", look)]
            line += [*runs.of([" of "], look), *runs.field("NUMPAGES", "1", look)]
        footer.root.insert(0, runs.paragraph(look.paragraph, line, w("tabs", _right_tab(body))))
        for code in codes:
            if re.match(r" TITLE\b", code.text):
                select(code, "following::w:t[1]")[0].text = printable(title)


def _fields(root: Element) -> list[Element]:
    return select(root, ".//w:instrText[normalize-space()]")
