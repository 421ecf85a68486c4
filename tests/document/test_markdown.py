import random
import re

import pytest

from evalcore.document.markdown import to_markup
from evalcore.errors import InputError


@pytest.mark.parametrize(
    ("markdown", "printed"),
    [
        ("Fine.\r\n\r\n[Note]: provisional", "[Note]: provisional"),
        ("> [Note]: provisional", "[Note]: provisional"),
        ("Fine.[^1]\n\n[^1]: provisional", "Fine.<footnote><p>provisional</p></footnote>"),
        ("[a]\n\n[a]: https://example.org\n[a]: twice", "[a]: twice"),
        ("[a]\n\n[a]: https://example.org", '<a href="https://example.org">a</a>'),
        ("| a | b |\n|-|-|\n| 1 | 2 | 3 | 4 |", "<td>1</td>\n<td>2 | 3 | 4</td>"),
        ("> a | b\n> -|-\n> 1 \\| 2 | 3 | 4", "<td>1 | 2</td>\n<td>3 | 4</td>"),
        ("```\n[Note]: code\n```", "<code>[Note]: code"),
    ],
)
def test_markdown_drops_none_of_the_authors_words(markdown, printed):
    assert printed in to_markup(markdown, "summary")


@pytest.mark.parametrize(
    ("markdown", "markup"),
    [
        (
            "A[^n]b[^n]\n\n[^n]: *x*",
            "<p>A<footnote><p><em>x</em></p></footnote>b<footnote><p><em>x</em></p></footnote></p>",
        ),
        ("A[^n]\n\n[^n]: x\n\n    y", "<p>A<footnote><p>x</p><p>y</p></footnote></p>"),
        ("A[^n]", "<p>A[^n]</p>"),
        ("A\n\n[^n]: x", "<p>A</p><p>[^n]: x</p>"),
        ("A[^n]\n\n[^n]: x\n[^n]: y", "<p>A<footnote><p>x</p></footnote></p><p>[^n]: y</p>"),
        ("A[^n]\n\n[^n]: x[^n]", "<p>A<footnote><p>x[^n]</p></footnote></p>"),
        (
            "A[^n]\n\n[^n]: x[^m]\n[^m]: y",
            "<p>A<footnote><p>x[^m]</p></footnote></p><p>[^m]: y</p>",
        ),
        ("A[^n]\n\n[^n]: [Note]: x", "<p>A<footnote><p>[Note]: x</p></footnote></p>"),
        ("e^[x] <footnote>", "<p>e^[x] &lt;footnote&gt;</p>"),
    ],
)
def test_a_footnote_stands_at_its_mark_or_stays_as_text(markdown, markup):
    assert to_markup(markdown, "summary").replace("\n", "") == markup


def test_no_mixture_of_footnotes_tables_and_definitions_loses_a_word():
    forms = [
        *("@", "@[^a]", "@[^b]", "[^a]: @", "[^b]: @[^a]", "[^c]: @", "[^a]: [^b]: @", "[@]: @"),
        *("    @", "> [^a]: @", "- @[^c]", "| @ | @ |\n|-|-|", "| @ | @ | @[^b] |", "", "", "# @"),
    ]
    draw = random.Random(1)
    for _ in range(300):
        parts = "\n".join(draw.choices(forms, k=7)).split("@")
        markdown = "".join(f"{part}w{number}x" for number, part in enumerate(parts))
        markup = to_markup(markdown, "summary")
        assert set(re.findall(r"w\d+x", markup)) == set(re.findall(r"w\d+x", markdown)), markdown
        assert not re.search("<footnote>((?!</footnote>).)*<footnote>", markup, re.DOTALL)


def test_an_image_in_a_footnote_is_refused():
    with pytest.raises(InputError, match="holds an image"):
        to_markup("A[^n]\n\n[^n]: ![plot](plot.png)", "summary")
