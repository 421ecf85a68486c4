"""A document with one of everything, and reference documents such as companies have."""

import io
import zipfile

import docx
from docx.oxml import parse_xml
from docx.shared import Mm, Pt, RGBColor
from lxml import etree
from PIL import Image, ImageDraw, PngImagePlugin

from evalcore.document import blocks as b
from evalcore.document.images import data_uri
from evalcore.writers.docx.elements import NAMESPACES

DECLARED = " ".join(f'xmlns:{prefix}="{name}"' for prefix, name in NAMESPACES.items())
RUN = "evalcore 9.9.9 · run 0123456789ab"


def parts(content):
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def zipped(members):
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return out.getvalue()


def find(content, path, part="document"):
    return etree.fromstring(parts(content)[f"word/{part}.xml"]).xpath(path, namespaces=NAMESPACES)


def logo(colour="#8a1538", kind="PNG"):
    image, out = Image.new("RGB", (480, 120), colour), io.BytesIO()
    ImageDraw.Draw(image).text((30, 15), "NORDBANK", fill="white", font_size=78)
    notes, exif = PngImagePlugin.PngInfo(), Image.Exif()
    notes.add_text("Author", "SECRET designer")
    exif[0x013B] = "SECRET designer"
    image.save(out, kind, pnginfo=notes, exif=exif)
    return out.getvalue()


def plot(words="Sensitivity", size="half"):
    width = {"full": 452.88, "half": 223.2, "third": 147.6}[size]
    svg = (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}pt" height="72pt" '
        f'viewBox="0 0 {width} 72"><path d="M 5 5 L 5 60 L 140 60" fill="none" stroke="black"/>'
        f"<text x='20' y='40' style=\"font: 9px 'Liberation Sans'\">{words}</text></svg>"
    )
    return b.Picture("figures/roc-1.svg", svg, size, "The ROC curve of the device.")


def paragraph(*content, style="plain"):
    return b.Paragraph(list(content), style)


def table(rows=3, columns=3, number=1):
    head = [b.Cell([f"Reader {n}"], is_heading=True, styles=("figure",)) for n in range(columns)]
    estimate = [b.Span("value", ["85.2%"]), " ", b.Span("detail", ["(80.3\u00a0to\u00a089.0)"])]
    body = [b.Row([b.Cell(["By site"], is_heading=True, span=columns + 1)], ("heading",))]
    body += [
        b.Row(
            [
                b.Cell([f"Site {n}"], is_heading=True),
                *[b.Cell(estimate, styles=("figure",))] * columns,
            ]
        )
        for n in range(rows)
    ]
    top = b.Row([b.Cell(["Group"], is_heading=True), *head])
    return b.Table("sites", [top], [b.RowGroup(body)], (), ["By site."], ["A note."], number)


def document(*blocks, title="Triage 2.1"):
    sections = [b.Section("results", "1", "Results", list(blocks))]
    return b.Document(title, "Evaluation report", None, None, "a4", RUN, [], [], sections)


def dossier():
    link = b.Link("https://example.org/a b?c=1&d=2", ["the protocol"])
    note = b.Footnote([paragraph("See ", link, "."), paragraph("It has two paragraphs.")], 1)
    inner = b.ItemList([b.Item([paragraph("Third"), paragraph("More on the third.")])], start=3)
    own = b.Row([b.Cell(["Left"]), b.Cell(["Mid"], align="center"), b.Cell(["9"], align="right")])
    authored = [
        b.Heading(3, ["Design"]),
        paragraph("It was ", b.Span("strong", [b.Span("emphasis", ["blind"])]), ".", note),
        b.ItemList([b.Item([paragraph("A bullet"), paragraph("More."), inner]), b.Item([])]),
        b.Group("quotation", [paragraph("A quotation.")]),
        b.Table("", [own], [b.RowGroup([own])]),
        b.Table("", [own], []),
        b.Preformatted("a:\n  b: 1\n"),
        b.Divider(),
    ]
    mentions = paragraph(
        *("See Table ", b.Reference("sites", 1), " in ", b.Link("#results", ["section\u00a02"])),
        *(", ", b.Link("#papers", ["appendix\u00a0A"]), " and ", b.Link("#paper", ["[1]"]), "."),
    )
    finding = b.Item([paragraph(b.Badge("fail", "Failed"), " ", "Subjects are shared.")])
    summary = [
        b.Facts([("1,242", "Test cases"), ("755", "Subjects")]),
        paragraph(b.Span("strong", ["The criterion was not met."]), style="verdict missed"),
        b.Heading(2, ["Summary"]),
        mentions,
        b.ItemList([finding], style="findings"),
    ]
    figure = b.Figure("roc", [plot(), plot("≥ 50"), plot()], ["Curves."], ["One each."], 1)
    papers = b.ItemList([b.Item([paragraph("Wilson EB.")], "paper")], 1, "papers")
    return b.Document(
        "Triage 2.1",
        "Evaluation report",
        ("2027-01-02", "2 January 2027"),
        data_uri(logo("#17406b"), "image/png"),
        "a4",
        RUN,
        summary,
        [b.Heading(3, ["How to read"]), b.Definitions([(["AUC"], ["The area under the curve."])])],
        [
            b.Section("study", "1", "The study", [b.Group("authored", authored)]),
            b.Section("results", "2", "Results", [table(), figure]),
            b.Section("papers", "A", "Papers", [b.Heading(3, ["References"]), papers]),
        ],
    )


def xml(text):
    """Elements, written without their namespaces."""
    return list(parse_xml(f"<w:any {DECLARED}>{text}</w:any>"))


def field(instruction, result):
    return f"<w:fldSimple w:instr='{instruction}'><w:r><w:t>{result}</w:t></w:r></w:fldSimple>"


def watermark(words, fill="silver"):
    style = (
        "position:absolute;margin-left:0;margin-top:0;width:412pt;height:160pt;rotation:315;"
        "z-index:-251657216;mso-position-horizontal:center;mso-position-horizontal-relative:margin;"
        "mso-position-vertical:center;mso-position-vertical-relative:margin"
    )
    return (
        f'<w:r><w:pict><v:shape id="PowerPlusWaterMarkObject" style="{style}" fillcolor="{fill}" '
        f'stroked="f"><v:textpath on="t" string="{words}"/></v:shape></w:pict></w:r>'
    )


def saved(made):
    out = io.BytesIO()
    made.save(out)
    return out.getvalue()


def company():
    """Word's own template on US Letter, with a logo, a footer and much that is private."""
    made = docx.Document()
    made.core_properties.author = "SECRET author"
    made.add_comment(made.add_paragraph("SECRET text").runs, "SECRET comment", "SECRET reviewer")
    section = made.sections[0]
    section.header.paragraphs[0].add_run().add_picture(io.BytesIO(logo()), height=Mm(9))
    section.footer.paragraphs[0].text = "Nordbank, 12 Green Street. Form 7.1. Checked by: Risk"
    return made


def german_company():
    """Localised ids, a wide typeface, numbered headings, narrow text and three kinds of page."""
    made = company()
    section = made.sections[0]
    section.page_width, section.page_height = Mm(210), Mm(297)
    section.left_margin, section.right_margin, section.top_margin = Mm(35), Mm(30), Mm(30)
    section.different_first_page_header_footer = True
    made.settings.odd_and_even_pages_header_footer = True
    section.first_page_header.paragraphs[0].add_run().add_picture(
        io.BytesIO(logo(kind="JPEG")), height=Mm(14)
    )
    section.even_page_header.paragraphs[0]._p.extend(xml(field("TITLE", "SECRET title")))
    section.even_page_footer.paragraphs[0]._p.extend(
        xml('<w:r><w:t xml:space="preserve">Seite </w:t></w:r>' + field("PAGE", "7"))
    )
    made.styles["Normal"].font.name, made.styles["Normal"].font.size = "Verdana", Pt(10)
    made.styles["Normal"].paragraph_format.alignment = 3
    levels = ""
    for level, text in enumerate(("%1.", "%1.%2")):
        style = made.styles[f"Heading {level + 1}"]
        style.font.color.rgb = RGBColor(0x8A, 0x15, 0x38)
        numbered = style.element.get_or_add_pPr().get_or_add_numPr()
        numbered.get_or_add_ilvl().val, numbered.get_or_add_numId().val = level, 90
        levels += (
            f'<w:lvl w:ilvl="{level}"><w:start w:val="1"/><w:numFmt w:val="decimal"/>'
            f'<w:pStyle w:val="Heading{level + 1}"/><w:lvlText w:val="{text}"/>'
            '<w:pPr><w:ind w:left="680" w:hanging="680"/></w:pPr></w:lvl>'
        )
    lists = made.part.numbering_part.element
    lists.insert(0, *xml(f'<w:abstractNum w:abstractNumId="90">{levels}</w:abstractNum>'))
    lists.extend(xml('<w:num w:numId="90"><w:abstractNumId w:val="90"/></w:num>'))
    members = parts(saved(made))
    ids = {"Heading1": "berschrift1", "Heading2": "berschrift2", "Normal": "Standard"}
    for name in ("word/styles.xml", "word/numbering.xml"):
        for old, new in (ids | {"Caption": "Beschriftung", "en-US": "de-DE"}).items():
            members[name] = members[name].replace(f'"{old}"'.encode(), f'"{new}"'.encode())
        members[name] = members[name].replace(b'name w:val="Standard"', b'name w:val="Normal"')
    return zipped(members)
