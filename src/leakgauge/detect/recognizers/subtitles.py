"""The speaker that a WebVTT voice tag names: `<v Nora Vance>`."""

from leakgauge.text.languages import ALL_LANGUAGES
from leakgauge.text.patterns import CUED, PatternRecognizer

_ROLES = frozenset(("speaker", "interviewer", "interviewee", "participant", "moderator", "narrator", "host", "unknown"))


def _names_someone(speaker: str) -> bool:
    words = {word for word in speaker.lower().split() if len(word) > 1 and not word[-1].isdigit()}
    return bool(words - _ROLES - ALL_LANGUAGES.not_names)


SUBTITLES = (
    PatternRecognizer(
        "person",
        r"<v(?:\.[\w-]{1,24}){0,4} (?P<value>[^<>=\n]{2,80})>",
        CUED,
        check=_names_someone,
        substrings=("<v ", "<v."),
        margin=100,
        covers_label=False,
    ),
)
