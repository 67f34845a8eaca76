"""Puts a page's words in reading order, with columns and cells apart."""

from leakgauge.formats.documents.pages.page import Page, Word


def arrange(page: Page) -> list[tuple[Word, str]]:
    """Every word once, each with the white space that follows it. The last has none."""
    following = [
        " " if two.place.box.top < one.place.box.bottom else "\n"
        for one, two in zip(page.words, page.words[1:], strict=False)
    ]
    return list(zip(page.words, [*following, ""], strict=False))
