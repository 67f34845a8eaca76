"""Chromium agrees with the pages on which the tests of hidden HTML rest."""

import pytest

from support.browser import browser_page
from support.hidden_html import HIDDEN, SHOWN

pytestmark = pytest.mark.live


def test_chromium_shows_the_plain_words_and_not_the_secret_ones():
    def shows(word, markup):
        pictures = set()
        for text in (word, word[::-1]):
            page.set_content(f"<!DOCTYPE html><style>*{{font-family:monospace}}</style>{markup.replace(word, text)}")
            pictures.add(page.screenshot())
        return len(pictures) > 1

    # These leave a trace that nobody can read.
    faint = ("font-size:1px", "rgb(254 254 254)")
    with browser_page(viewport={"width": 1280, "height": 100}) as page:
        assert [one for one in HIDDEN + SHOWN if not any(map(one.count, faint)) and shows("secret", one)] == []
        assert [one for one in SHOWN if "<details" not in one and not shows("plain", one)] == []
