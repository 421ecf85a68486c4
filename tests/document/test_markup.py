"""The closed markup becomes blocks, and whatever is outside it is refused."""

import random

import pytest
from markupsafe import escape

from evalcore.document.blocks import Document, Paragraph, Span, plain
from evalcore.document.markup import MarkupError, read_blocks, read_text
from evalcore.document.numbering import numbered
from evalcore.document.tables import TableBuilder, cell, count_cell, heading
from evalcore.document.wording import Wording
from evalcore.writers.html import write_html


def document(blocks):
    return numbered(Document("Title", "Kind", None, None, "a4", "", blocks, [], []))


def page(blocks):
    frame = {"own.html": '{% from "blocks.html" import blocks %}{{ blocks(document.summary) }}'}
    return write_html(document(blocks), "own.html", frame)


def table(name):
    made = TableBuilder(name, "stack").head(["Name"], ["Cases"], {"Cases": "n"})
    made.row(heading("a"), count_cell(1234))
    return made.done()


def test_space_collapses_as_in_a_browser_and_a_no_break_space_stays():
    assert read_blocks("<p>\n a\n  <b>b</b>&nbsp;c \n</p> <p> </p>") == [
        Paragraph(["a ", Span("strong", ["b"]), "\u00a0c"])
    ]


@pytest.mark.parametrize(
    "markup",
    [
        *("<script>1</script>", "<p><img src='x'></img></p>", "<p class='mine'>a</p>", "<p>a"),
        *("<p><b>a</p></b>", "<ul>a</ul>", "<p><p>a</p></p>", "<div>a</div>", "</p>"),
    ],
)
def test_other_markup_is_refused(markup):
    with pytest.raises(MarkupError):
        read_blocks(markup)


@pytest.mark.parametrize("seed", range(20))
def test_any_text_comes_back_as_it_was_written(seed):
    pieces = ["<b>", "</p>", "&amp;", "&", "<exhibit number='0'>", "{{ 7 }}", '"', "日本", "<!--"]
    text = "".join(random.Random(seed).choices(pieces, k=6))
    assert plain(read_text(escape(text))) == text
    assert page([Paragraph([text])]).strip() == f"<p>{escape(text)}</p>"


def test_tables_are_numbered_where_they_stand_and_absent_ones_take_no_number():
    source = """<p>See Table {{ table_number("b") }}.</p>
    {% for each in tables %}{% call exhibit(each) %}<caption>Of {{ each.id }}.</caption>
    {% endcall %}{% endfor %}"""
    wording = Wording({"own.html": source})
    html = page(wording.blocks("own.html", {"tables": [table("a"), None, table("b")]}))
    assert "See Table 2." in html
    assert "<b>Table 2.</b> Of b." in html
    assert '<td class="figure" data-label="n" data-value="1234">1,234</td>' in html


def test_a_mention_of_a_table_that_has_no_place_is_refused():
    with pytest.raises(MarkupError, match="'gone'"):
        document(read_blocks('<p><table-number of="gone"></table-number></p>'))


def test_a_note_is_printed_once_however_many_cells_have_it():
    made = TableBuilder("notes").head(["Mark"])
    for note in ("Few.", "None.", "Few."):
        made.row(cell(made.letter(note)))
    done = made.done()
    assert [plain(row.cells[0].content) for row in done.rows[1:]] == ["a", "b", "a"]
    assert plain(done.notes) == "a\u00a0Few. b\u00a0None."
