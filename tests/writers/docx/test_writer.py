"""Expected values are from ECMA-376, part 1, and the files are read back with python-docx."""

import io
import re
import subprocess
import sys
import zipfile
from dataclasses import replace
from pathlib import Path

import docx
import matplotlib
import pytest
from fontTools.ttLib import TTFont
from PIL import Image, ImageChops

from evalcore import resources
from evalcore.document import blocks as b
from evalcore.writers.docx import docx_text, plots, write_docx
from evalcore.writers.docx.elements import name_of
from tests.support import documents
from tests.support.documents import RUN, document, dossier, find, paragraph, parts, plot, table
from tests.support.paths import ROOT

#: The order of the children of each element that we fill, by the standard's schema.
SCHEMA = {
    "pPr": "pStyle keepNext keepLines pageBreakBefore widowControl numPr pBdr shd tabs spacing ind "
    "jc outlineLvl",
    "rPr": "rStyle rFonts b i color sz bdr shd vertAlign lang",
    "tblPr": "tblStyle tblW tblBorders tblLayout tblCellMar tblLook tblCaption",
    "tcPr": "tcW gridSpan tcBorders shd vAlign",
    "pBdr": "top left bottom right",
    "tblBorders": "top left bottom right insideH",
    "style": "name basedOn next qFormat pPr rPr tblPr tcPr tblStylePr",
    "lvl": "start numFmt pStyle lvlText lvlJc pPr",
    "numbering": "abstractNum num",
    "styles": "docDefaults style",
    "settings": "evenAndOddHeaders footnotePr compat",
    "tbl": "tblPr tblGrid tr",
    "tr": "trPr tc",
    "tc": "tcPr p",
    "sectPr": "footerReference headerReference pgSz pgMar titlePg",
}


@pytest.fixture(scope="module")
def written():
    return write_docx(dossier(), None, [])


def styled(content):
    return {each.text: each.style.name for each in docx.Document(io.BytesIO(content)).paragraphs}


def widths(content):
    return [int(each) for each in find(content, "//w:gridCol/@w:w")]


def test_text_has_word_s_own_styles(written):
    styles = styled(written)
    assert styles["Triage 2.1"] == "Title"
    assert styles["Results"] == "Heading 1"
    assert styles["References"] == "Heading 2"
    assert styles["Table 1. By site."] == "Caption"
    assert styles["Wilson EB."] == "Bibliography"
    assert styles["The criterion was not met."] == "Report Verdict Missed"
    assert not find(written, "//w:rFonts | //w:color | //w:sz")


def test_all_of_the_author_s_text_has_the_rule_that_the_guide_promises(written):
    styles = styled(written)
    for text in ("Design", "It was blind.", "A bullet", "More.", "Third", "A quotation."):
        path = f"w:style[w:name/@w:val='{styles[text]}']/w:pPr/w:pBdr/w:left"
        assert find(written, path, "styles")


@pytest.mark.parametrize("part", ["document", "styles", "numbering", "settings", "footnotes"])
def test_elements_are_in_the_schema_s_order(written, part):
    for parent, order in SCHEMA.items():
        for element in find(written, f"//w:{parent}", part):
            ranks = [order.split().index(name_of(each)) for each in element]
            assert ranks == sorted(ranks), parent
    assert not find(written, "//w:pPr[preceding-sibling::*][parent::w:p]", part)


def test_whatever_is_referred_to_exists_once(written):
    styles = find(written, "w:style/@w:styleId", "styles")
    assert len(styles) == len(set(styles))
    assert {*find(written, "(//w:pStyle | //w:rStyle | //w:tblStyle)/@w:val")} <= {*styles}
    lists = find(written, "w:num/@w:numId", "numbering")
    assert {*find(written, "//w:numId/@w:val")} <= {"0", *lists}
    for path in ("//w:bookmarkStart/@w:name", "//w:bookmarkStart/@w:id", "//wp:docPr/@id"):
        assert len(find(written, path)) == len({*find(written, path)}) > 1
    assert {*find(written, "//@w:anchor")} <= {*find(written, "//w:bookmarkStart/@w:name")}
    marks = "".join(kind[0] for kind in find(written, "//@w:fldCharType"))
    assert re.fullmatch("(bse)+", marks)


def test_a_mention_is_a_field_that_points_at_the_caption_s_number(written):
    codes = [each.split() for each in find(written, "//w:instrText/text()")]
    assert [code[1] for code in codes if code[0] == "SEQ"] == ["Table", "Figure"]
    to_table, to_section, to_appendix = (code[1] for code in codes if code[0] == "REF")
    after = "//w:bookmarkStart[@w:name='{}']/following-sibling::*"
    assert "SEQ Table" in find(written, after.format(to_table) + "/w:instrText/text()")[0]
    assert find(written, after.format(to_section) + "/w:t/text()") == ["Results"]
    assert find(written, after.format(to_appendix) + "/w:t/text()") == ["Papers"]
    assert "See Table 1 in section 2, appendix A and [1]." in docx_text(written)


def test_the_contents_are_filled_in_and_guess_no_page(written):
    assert find(written, "//w:sdt//w:instrText/text()")[0].startswith(" TOC ")
    entries = [each.xpath("string()") for each in find(written, "//w:sdt//w:hyperlink")]
    assert entries == ["Summary", "1The study", "2Results", "APapers"]
    assert not find(written, "w:updateFields", "settings")


def test_lists_and_appendices_are_numbered_by_word(written):
    def series(text):
        level, number = find(written, f"//w:p[w:r/w:t='{text}']//w:numPr/*/@w:val")
        (shape,) = find(written, f"w:num[@w:numId={number}]/*/@w:val", "numbering")
        path = f"*[@w:abstractNumId={shape}]/*[@w:ilvl={level}]/*[position() < 3]/@w:val"
        return find(written, path, "numbering")

    assert series("A bullet") == ["1", "bullet"]
    assert series("Third") == ["3", "decimal"]
    assert series("Wilson EB.") == ["1", "decimal"]
    assert series("Papers") == ["1", "upperLetter"]
    assert find(written, "//w:p[w:r/w:t='Summary']//w:numId/@w:val") == ["0"]


def test_a_footnote_is_word_s_own_and_keeps_its_link(written):
    (number,) = find(written, "//w:footnoteReference/@w:id")
    text = find(written, f"w:footnote[@w:id={number}]//w:t/text()", "footnotes")
    assert "".join(text) == " See the protocol.It has two paragraphs."
    assert (
        b"https://example.org/a%20b?c=1&amp;d=2" in parts(written)["word/_rels/footnotes.xml.rels"]
    )


def test_every_page_has_the_run_and_its_number(written):
    (section,) = docx.Document(io.BytesIO(written)).sections
    for footer in (section.footer, section.first_page_footer):
        assert footer.paragraphs[0].text == f"{RUN}\tPage 1 of 1"
        assert footer._element.xpath("//w:instrText/text()") == [" PAGE ", " NUMPAGES "]
    assert section.header.paragraphs[0].text == "Triage 2.1"
    assert not section.first_page_header.paragraphs[0].text


@pytest.mark.parametrize(("paper", "size"), [("a4", (210, 297)), ("letter", (215.9, 279.4))])
def test_both_papers_have_160_mm_of_text(paper, size):
    made = docx.Document(io.BytesIO(write_docx(replace(document(), paper=paper), None, [])))
    page = made.sections[0]
    assert (page.page_width.mm, page.page_height.mm) == pytest.approx(size, abs=0.02)
    text = page.page_width.mm - page.left_margin.mm - page.right_margin.mm
    assert text == pytest.approx(160, abs=0.02)


def test_it_has_a_language_and_properties_and_no_time_but_the_study_s(written):
    described = docx.Document(io.BytesIO(written)).core_properties
    assert (described.title, described.language) == ("Triage 2.1", "en-GB")
    assert described.modified.isoformat().startswith("2027-01-02T00:00")
    assert find(written, "//w:lang/@w:val", "styles") == ["en-GB"]
    members = zipfile.ZipFile(io.BytesIO(written)).infolist()
    assert {each.date_time for each in members} == {(1980, 1, 1, 0, 0, 0)}


def test_another_process_gives_the_same_bytes(written, tmp_path):
    script = (
        "import sys; from evalcore.writers.docx import write_docx\n"
        "assert not {'docx', 'lxml', 'resvg_py'} & sys.modules.keys()\n"
        "from tests.support.documents import dossier\n"
        "open(sys.argv[1], 'wb').write(write_docx(dossier(), None, []))"
    )
    subprocess.run([sys.executable, "-c", script, tmp_path / "again"], check=True, cwd=ROOT)
    assert (tmp_path / "again").read_bytes() == written


def test_a_table_repeats_its_header_and_merges_cells():
    content = write_docx(document(table(rows=250)), None, [])
    assert len(find(content, "//w:tr[w:trPr/w:cantSplit]")) == 252
    assert find(content, "//w:tr[w:trPr/w:tblHeader]/w:tc[1]//w:t/text()") == ["Group"]
    assert find(content, "//w:gridSpan/@w:val") == ["4"]
    assert sum(widths(content)) == 9071
    # The header, the group's name, and the last two rows with the note.
    assert len(find(content, "//w:tr[.//w:keepNext]")) == 4


@pytest.mark.parametrize(("layout", "text"), [((), "85.2%\n(80.3"), (("inline",), "85.2% (80.3")])
def test_an_interval_is_under_its_estimate_unless_inline(layout, text):
    content = write_docx(document(replace(table(), layout=layout)), None, [])
    assert docx.Document(io.BytesIO(content)).tables[0].cell(2, 1).text.startswith(text)


@pytest.mark.parametrize("columns", [2, 6, 8])
def test_a_long_name_does_not_break_a_figure(columns):
    made = table(columns=columns)
    made.body[0].rows[1].cells[0].content = ["A_very_long_name" * 9]
    content = write_docx(document(made), None, [])
    points = min(map(int, find(content, "//w:tbl//w:sz/@w:val")), default=18) / 2
    assert (points < 9) == (columns > 5)
    # By Arial's metrics, "(80.3 to 89.0)" is 5.948 ems. A cell's margins take 160 twips.
    assert min(widths(content)[1:]) >= 5.948 * points * 20 + 160
    assert sum(widths(content)) == 9071


def test_a_row_taller_than_a_page_may_split_and_tables_do_not_touch():
    tall = b.Table("", [], [b.RowGroup([b.Row([b.Cell(["word " * 3000])]), b.Row([])])])
    content = write_docx(document(tall, tall), None, [])
    assert len(find(content, "//w:cantSplit")) == 2
    assert not find(content, "//w:tr[not(w:tc)] | //w:tbl[not(following-sibling::*[1]/self::w:p)]")


def test_a_bold_word_in_a_bold_heading_stays_bold():
    """Bold in both a paragraph's style and a run's cancels out (17.7.3)."""
    content = write_docx(document(b.Heading(3, [b.Span("strong", ["Bold"])])), None, [])
    assert find(content, "//w:r[w:t='Bold']/w:rPr/w:b[not(@w:val)]")


def test_users_text_stays_text():
    odd = "{ DDE x } <w:r/> &amp; \x13 PAGE \x15\x00\ud800\uffff"
    shown = "{ DDE x } <w:r/> &amp; [U+0013] PAGE [U+0015][U+0000][U+D800][U+FFFF]"
    links = [b.Link(target, ["x"]) for target in ("file:///a", "\\\\host\\a", "#none", "http://[")]
    figure = b.Figure("f", [replace(plot("a\x01b"), alt=odd)], number=1)
    blocks = paragraph(odd), b.Preformatted(odd), replace(table(), caption=[odd]), figure
    content = write_docx(document(*blocks, paragraph(*links), title=odd * 9), None, [])
    assert docx_text(content).count(shown) == 3
    assert {code.split()[0] for code in find(content, "//w:instrText/text()")} == {"TOC", "SEQ"}
    assert not find(content, "w:body/w:p/w:hyperlink")


def test_plots_have_their_printed_size_300_dpi_and_a_description(written):
    made = docx.Document(io.BytesIO(written))
    _, *shapes = made.inline_shapes
    assert [shape.width.inches for shape in shapes] == pytest.approx([3.1] * 3)
    image = made.part.related_parts[find(written, "//a:blip/@r:embed")[1]]
    assert Image.open(io.BytesIO(image.blob)).size == (930, 300)
    assert find(written, "//wp:docPr/@descr") == ["Logo", *["The ROC curve of the device."] * 3]


def test_a_plot_takes_from_the_author_s_font_only_what_the_bundled_ones_lack():
    """Of Matplotlib's fonts, STIX has the mathematical script letters and DejaVu Sans does not."""
    stix = Path(matplotlib.get_data_path(), "fonts", "ttf", "STIXGeneralItalic.ttf")
    woff, out = TTFont(stix), io.BytesIO()
    woff.flavor = "woff"
    woff.save(out)
    svgs = [plot("AUC ≥ 0.9").svg, plot("\U0001d49c").svg, plot("").svg]
    bundled, supplied = plots.rasterised(svgs, []), plots.rasterised(svgs, [stix.read_bytes()])
    assert bundled[0] == supplied[0] != bundled[2]
    assert bundled[1] != supplied[1] != bundled[2]
    assert plots.rasterised(svgs, [out.getvalue()]) == supplied
    serif = (resources.FONTS / "SourceSerif4-Regular.ttf").read_bytes()
    assert plots.rasterised(svgs[:1], [serif]) == bundled[:1]


def test_a_line_that_leaves_its_axes_is_still_cut_off():
    svg = (
        '<svg xmlns="http://www.w3.org/2000/svg" width="72pt" height="72pt" viewBox="0 0 72 72">'
        '<path d="M 0 30 L 72 30" clip-path="url(#p)" stroke="black"/>'
        '<path d="M 30 24 L 30 40" clip-path="url(#p)" stroke="black"/>'
        '<defs><clipPath id="p"><rect x="24" y="24" width="24" height="24"/></clipPath></defs>'
        "</svg>"
    )
    image = Image.open(io.BytesIO(plots.rasterised([svg], [])[0])).convert("L")
    assert ImageChops.invert(image).getbbox() == (100, 100, 200, 167)


@pytest.mark.parametrize(
    "members",
    [{"a": b""}, {"word/document.xml": b"<a"}, {"word/document.xml": b"<!DOCTYPE a><a/>"}],
)
def test_reading_back_refuses_what_is_no_word_file(members):
    with pytest.raises(ValueError, match=r"no Word document|not XML|document type"):
        docx_text(documents.zipped(members))
