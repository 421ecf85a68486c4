"""`evalcore diff`, and its page."""

import pytest

from evalcore.archive.diff.command import compare, write_page
from evalcore.errors import InputError
from tests.support.direct import run_directly
from tests.support.studies import plan, scored, write_study

#: The first bytes of a page that release 0.4.0 wrote.
EARLIER_PAGE = """<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="generator" content="evalcore diff">
<meta name="viewport" content="width=device-width, initial-scale=1">
"""


@pytest.fixture(scope="module")
def found(tmp_path_factory):
    """Of 400 pairs, all are in order at first, and then 210."""
    folders = []
    for title, shift in (("First", 20), ("<b>Second</b>", 0.5)):
        home = tmp_path_factory.mktemp("diff")
        frame = scored([n + shift for n in range(20)], range(20))
        keys = plan(title=title, criteria=[{"metric": "auc", "above": 0.7}])
        run_directly(write_study(home, frame, keys), pages=False)
        folders.append(home / "out")
    return compare(*folders)


def test_verdicts_and_figures_are_matched_by_name(found):
    changes = {each.what: each for topic in found.topics for each in topic.changes}
    verdict, area = changes["auc, s, >\u00a00.7"], changes["auc, s"]
    assert (verdict.before, verdict.after) == ("Met", "Not met")
    assert (area.before[:5], area.after[:5]) == ("1.000", "0.525")
    assert found.topics[-1].changes[0] == area


def test_the_page_has_the_changes_and_keeps_a_title_as_text(found, tmp_path):
    page = write_page(found, tmp_path / "diff.html").read_text("utf-8")
    assert 'data-label="B">Not met<' in page
    assert ("&lt;b&gt;Second" in page, "<b>Second" in page) == (True, False)


def test_only_a_page_of_its_own_is_replaced_whichever_release_wrote_it(found, tmp_path):
    path = tmp_path / "diff.html"
    path.write_bytes(EARLIER_PAGE.encode())
    assert b"What changed" in write_page(found, write_page(found, path)).read_bytes()
    path.write_bytes(EARLIER_PAGE.replace("evalcore diff", "evalcore 0.4.0").encode())
    with pytest.raises(InputError, match="did not write it"):
        write_page(found, path)
