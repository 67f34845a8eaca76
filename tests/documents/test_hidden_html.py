"""What a browser does not show of a page, or of a mail, is left out."""

import pytest

from leakgauge.formats.documents.html.read import read
from leakgauge.formats.documents.kinds import render
from leakgauge.formats.documents.mail.read import read as read_mail
from leakgauge.formats.table import RowError
from leakgauge.model import limits
from support.hidden_html import HIDDEN, SHOWN


def through(markup, reader=read):
    """All that is read or written, and how many pieces were left out as hidden."""
    page = reader(markup.encode(), None)
    counts = {skip.name: count for skip, count in page.skipped.items()}
    return page.text + render(page.template, page.text, []).decode(), counts.get("HIDDEN_TEXT", 0)


@pytest.mark.parametrize("markup", HIDDEN)
def test_hidden_html_is_left_out_and_counted(markup):
    everything, count = through(f"{markup}<p>plain")
    assert ("secret" in everything, everything.count("plain"), count) == (False, 2, 1)


@pytest.mark.parametrize("markup", SHOWN)
def test_html_that_shows_stays(markup):
    everything, _ = through(markup)
    assert (everything.count("plain"), "secret" in everything) == (2, False)


@pytest.mark.parametrize(
    ("classes", "is_shown"),
    [("d-none", False), ("d-none btn-block", False), ("d-none d-md-flex", True), ("d-lg-table-cell d-none", True)],
)
def test_a_linked_sheets_usual_class_hides_unless_a_wide_screen_undoes_it(classes, is_shown):
    everything, _ = through(f'<link rel="stylesheet" href="site.css"><p class="{classes}">plain</p>')
    assert ("plain" in everything) == is_shown


def test_a_mails_hidden_html_is_left_out():
    everything, count = through("Content-Type: text/html\n\n<div style='display:none'>secret</div>plain", read_mail)
    assert ("secret" in everything, "plain" in everything, count) == (False, True, 1)


def test_hidden_markup_cannot_split_a_value():
    assert read(b"<div>nora<div hidden>x</div>@example.org</div>", None).text == "nora@example.org\n"


def test_a_page_of_endless_markup_is_refused(monkeypatch):
    monkeypatch.setattr(limits, "MARKUP_NODES", 100)
    with pytest.raises(RowError, match="tags and attributes"):
        read(b"<br>" * 101, None)


def test_tags_that_are_never_closed_do_not_stop_a_page():
    assert through("<font>" * 3000 + "<b hidden>secret</b>plain")[1] == 1
