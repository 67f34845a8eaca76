import pytest
from hypothesis import given
from hypothesis import strategies as st

from leakgauge.model.spans import Span
from leakgauge.text.view import NormalizedView
from support.detection import remarked

PIECES = [
    *"a1 -@\n\\İé\u0301\u200b\xa0🎉",
    "%40",
    "%C3%A9",
    "%C3",
    "\\n",
    "\\u00e9",
    "\\ud83c",
    "&amp;",
    "&#64;",
    "://",
    "<b>",
    "\x1b[0m",
    " b c d ",
]
TEXTS = st.lists(st.sampled_from(PIECES), max_size=20).map("".join)


@pytest.mark.parametrize(
    "marked",
    [
        "Card «credit_card:4000\xa00073\u202f8219\u20094659» declined",
        "«ssn:461–73‑8052» and «ssn:４６１－７３－８０５３» and «ssn:٤٦١-٧٣-٨٠٥٤»",
        "It is «ssn:461-\r\n73-8052», or «email:nora@\nexample.com».",
        "🎉 «email:no\u200bra@exam\xadple.com» and «email:rene\u0301e@example.com»",
        '{"body":"Hi,\\n«email:nora@example.com»\\nbye \\"«email:ren\\u00e9e\\u0040example.com»\\""}',
        "to=«email:nora%40example.org»&x=1 or «email:nora&#64;example.net»",
        "«url:https://example.com/?q=Nora%20Vance%22s» next",
    ],
)
def test_a_disguised_value_is_masked_at_its_original_offsets(marked):
    assert remarked(marked) == marked


@pytest.mark.parametrize("text", [r"C:\temp\nora\report.txt", r"signed in as CORP\tvance", "100% of 5%ZZ, R&D; ok"])
def test_what_only_looks_like_an_escape_stays(text):
    assert NormalizedView(text).text == text


@given(TEXTS)
def test_the_views_characters_map_back_in_order(text):
    view = NormalizedView(text)
    sources = [view.to_original(Span(at, at + 1, "x")) for at in range(len(view.text))]
    assert len(view.lower) == len(view.letters) == len(view.text)
    assert all(0 <= span.start < span.end <= len(text) for span in sources)
    assert sources == sorted(sources)
    assert all(view.from_original(span).start <= at < view.from_original(span).end for at, span in enumerate(sources))
