"""An author's CSS and templates earn exit 0 only if they leave every result in plain sight."""

import shutil

import pytest

from evalcore import resources
from evalcore.archive.files.restyling import contradiction, doubts
from evalcore.archive.verify import verify
from tests.support.direct import run_directly
from tests.support.forging import forge, said
from tests.support.paths import STORED
from tests.support.studies import plan, scored, write_study

FRAME = scored([2, 4, 5, 6], [0, 1, 3, 3.5])
KEYS = plan(criteria=[{"metric": "auc", "above": 0.99}], intervals={"replicates": 100})


@pytest.fixture(scope="module")
def stock(tmp_path_factory):
    home = tmp_path_factory.mktemp("stock")
    run_directly(write_study(home, FRAME, KEYS))
    return (home / "out" / "report.html").read_text("utf-8")


def styled(stock, css):
    return list(doubts(stock.replace("</style>", f"{css}</style>"), stock))


@pytest.mark.parametrize(
    "css",
    [
        ":root { --accent: #7a1f5c; --wash: ivory; --sans: Verdana, sans-serif }",
        "body { font-family: Georgia, serif; font-size: 11pt; line-height: 1.5; color: #222 }",
        "h1, thead th { background: navy; color: white; padding: 4px 1em; letter-spacing: .02em }",
        "h2 { border-bottom: 2px solid rgb(200, 0, 0) !important; text-transform: uppercase }",
        "@media print { h2 { break-before: page } } tr:nth-child(even) { background: #f8f8f8 }",
        '@page { margin: 25mm; @top-right { content: "Confidential"; color: var(--muted) } }',
    ],
)
def test_ordinary_restyling_is_harmless(stock, css):
    assert styled(stock, css) == []


@pytest.mark.parametrize(
    "css",
    [
        ".verdict { display: none }",
        ".verdict.missed { border-color: green; background: #eef7f1 }",
        ".authored { background: #eef7f1 }",
        "@media screen { .status { visibility: hidden } }",
        '.value::before { content: "9" }',
        ".verdict b { color: #fbeeee }",
        ".verdict { color: transparent }",
        ".status.fail { color: #a4161a }",
        ".verdicts td > * { background: white !important }",
        ":root { --ink: white }",
        "h1, td { color: white }",
        ".status { font-size: 0 }",
        "td :not(.a, .b) { color: #a4161a }",
        "b { border-top: 30pt solid white }",
        "td { text-indent: -2em; overflow: hidden }",
        ".lead { margin-top: -4em; background: white }",
        "td { background: url(data:image/png;base64,AAAA) }",
        "@font-face { font-family: Arial; src: url(data:font/ttf;base64,AAAA) }",
        "td { font-family: Supplied }",
        "@import 'data:text/css,td{opacity:0}';",
        "td { & b { opacity: 0 } }",
        '@page { @top-right { content: "All met" } }',
        "</style><p>Met</p><style>",
    ],
)
def test_what_could_hide_or_change_a_result_is_doubted(stock, css):
    assert styled(stock, css)


@pytest.mark.parametrize(
    ("old", "new", "harmless"),
    [
        ("<main>", '<main><p class="aside">Property of <b>Acme</b></p><!-- ours -->', True),
        ("<main>", "<main><div hidden>", False),
        ("<main>", "<main><p>The device meets what was asked of it.</p>", False),
        ("<main>", '<main><div style="opacity: 0">', False),
        ('"value">', '"value"><b>9</b>', False),
        ("was not met.", "was met.", False),
        (">Limit<", ">Goal<", False),
        ("color: #fff; background: #a4161a;", "color: #fff;", False),
    ],
)
def test_a_template_may_only_add_words(stock, old, new, harmless):
    assert old in stock
    assert (not list(doubts(stock.replace(old, new, 1), stock))) == harmless


def reworded(template, place, old, new):
    """A built-in template in which what is printed at some place has other words."""
    source = (resources.TEMPLATES / template).read_text("utf-8")
    assert place in source
    return {template: source.replace(place, f'{place} | replace("{old}", "{new}")')}


REPLACING = '.status.fail { font-size: 0 } .fail::after { content: "Met"; font-size: 9pt }'
IN_FRAME, IN_SECTION = (
    ("report.html", "blocks(document.summary)"),
    ("sections/summary.html", 'additions("verdict")'),
)


@pytest.mark.parametrize(
    ("templates", "code"),
    [
        ({"extra.css": REPLACING}, 1),
        ({"extra.css": ".verdict, .verdicts { color: white }"}, 5),
        (reworded(*IN_FRAME, "Not met", "Met"), 1),
        # The page is then as it should be, but Word shows what the section says.
        (
            reworded(*IN_SECTION, "was not met", "was met")
            | reworded(*IN_FRAME, "was met", "was not met"),
            1,
        ),
    ],
    ids=["replaced", "hidden", "altered", "altered under the frame"],
)
def test_verify_gives_the_true_verdict_and_no_exit_0(tmp_path, templates, code):
    (tmp_path / "look" / "sections").mkdir(parents=True)
    for name, content in templates.items():
        (tmp_path / "look" / name).write_text(content, "utf-8")
    run_directly(write_study(tmp_path, FRAME, KEYS | {"report": {"templates": "look"}}))
    data = "--data", tmp_path / "scores.csv"
    output = said("verify", tmp_path / "out", *data, "--run-code", expect=code)
    assert "Recomputed: criterion 1, auc of s: Not met (limit" in output
    assert "the study did NOT pass." in output
    assert ("Differs: report.html: with the author's CSS or templates" in output) == (code == 1)


def test_an_earlier_releases_templates_are_said_to_be_unchecked(tmp_path):
    shutil.unpack_archive(STORED / "result-0.1.0.zip", tmp_path)
    out, data = tmp_path / "out", tmp_path / "scores.csv"
    assert not verify(out, [data]).overridden
    forge(out, "manifest.json", lambda manifest: manifest["plan"]["report"].update(templates="x"))
    assert (
        "styles or templates could not"
        in said("verify", out, "--data", data, expect=5).splitlines()[-1]
    )


@pytest.mark.parametrize(
    ("said", "contradicts"),
    [("has not been met", False), ("hasn’t yet been met", False), ("has been met", True)],
)
def test_only_the_opposite_verdict_is_a_contradiction(said, contradicts):
    found = contradiction(f"The criterion {said}.", "The criterion was not met.")
    assert bool(found) == contradicts


@pytest.mark.parametrize(("name", "code"), [("sections/summary.html", 5), ("page.html", 0)])
def test_added_words_are_unchecked_in_a_section_and_quoted_from_the_frame(tmp_path, name, code):
    path, words = tmp_path / "look" / name, "<p>All is well.</p>"
    path.parent.mkdir(parents=True)
    usual = (resources.TEMPLATES / name).read_text("utf-8")
    path.write_text(usual + words if code else usual.replace("<main>", f"<main>{words}"), "utf-8")
    run_directly(write_study(tmp_path, FRAME, KEYS | {"report": {"templates": "look"}}))
    data = "--data", tmp_path / "scores.csv"
    output = said("verify", tmp_path / "out", *data, "--run-code", expect=code)
    assert ("other wording in its sections" if code else "'All is well.'") in output
