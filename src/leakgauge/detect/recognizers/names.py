"""Names that a title, a turn of phrase or a subtitle's voice tag announces. Other names need a model."""

import re
from collections.abc import Iterable, Iterator

from leakgauge.detect.recognizers.local import LocalRecognizer, in_any_case, keywords_of, reads_as
from leakgauge.model.spans import Span
from leakgauge.text.languages import ALL_LANGUAGES, BESIDES_ENGLISH, ENGLISH, LANGUAGES, PROFILES
from leakgauge.text.languages.vocabulary import Vocabulary, with_trait
from leakgauge.text.name_words import (
    AFTER_A_TITLE,
    ANNOUNCING_TITLES,
    COURTESY_TITLES,
    PARTICLES,
    TITLE_IN_NAME,
    TITLES,
)
from leakgauge.text.patterns import CUED, LETTER, LIKELY, LOWER, UPPER, PatternRecognizer, any_capitalized, any_of
from leakgauge.text.view import NormalizedView, Stretch

_WORD = (
    rf"(?!{in_any_case(ALL_LANGUAGES.not_names)}(?![\w{LETTER}]))(?:[{UPPER}]')?[{UPPER}][{LOWER}][{LETTER}]{{0,24}}+"
)
_PART = rf"{_WORD}(?:-[{LETTER}]{{2,24}}+)?"
_INITIALS = rf"(?:[{UPPER}]\.[ -]?){{0,3}}"
_NEXT = rf"{_INITIALS}(?:{any_of(PARTICLES)} ){{0,2}}{_PART}"
# A signature runs on into the department: Dra. Ana Ruiz Servicio de Urgencias. The English words may be surnames.
_DEPARTMENT = rf"{any_capitalized(ALL_LANGUAGES.organization_kinds - ENGLISH.organization_kinds)}(?![{LETTER}])"
_NAME = rf"{_NEXT}(?: (?!{_DEPARTMENT}){_NEXT}(?!:)){{0,2}}"
_TITLED_NAME = rf"{TITLE_IN_NAME}{{0,4}}(?!{TITLE_IN_NAME}){_NAME}"
_COURTESY = rf"{in_any_case(COURTESY_TITLES & TITLES)}\.? "
# "Mag." and "PD" may mean anything; "Priv.-Doz." and "Dott.ssa" do not.
_UNMISTAKABLE_TITLES = [title for title in ALL_LANGUAGES.academic_titles if re.search(r"\..|ª", title)]
_SURNAME_IN_CAPITALS = rf"(?:{_PART} )?[{UPPER}]{{3,24}}+(?:-[{UPPER}]{{2,24}}+)?(?![\w{LETTER}])(?: {_PART}(?!:))?"
_ARTICLE_BEFORE_A_NOUN = {
    code: re.compile(rf" {any_of(LANGUAGES[code].articles)} ")
    for code, profile in PROFILES.items()
    if profile.capitalizes_nouns
}


def _end_before_a_noun(view: NormalizedView, name: Span) -> Span:
    """In "gab Dr. Weber das Rezept", "das" is no particle."""
    for code, pattern in _ARTICLE_BEFORE_A_NOUN.items():
        for article in pattern.finditer(view.text, name.start, name.end):
            follows_particle = view.text[name.start : article.start()].rpartition(" ")[2] in PARTICLES
            if not follows_particle and reads_as(code, view, name.start, name.end):
                return Span(name.start, article.start(), name.label, name.score)
    return name


class _Name(PatternRecognizer):
    def find(self, view: NormalizedView, places: Iterable[Stretch] | None = None) -> Iterable[Span]:
        return [_end_before_a_noun(view, span) for span in super().find(view, places)]


class _LocalName(_Name, LocalRecognizer):
    pass


def _courtesy_forms(code: str, words: Vocabulary) -> Iterator[PatternRecognizer]:
    courtesy, local = with_trait(words.titles, "courtesy"), with_trait(words.titles, "local")
    if plain := courtesy - local:
        pattern, substrings = _after_titles(plain, words)
        yield _Name(
            "person", pattern, LIKELY, substrings=substrings, keywords=keywords_of(plain), margin=72, covers_label=False
        )
    if local:
        pattern, substrings = _after_titles(local, words)
        yield _LocalName(
            "person",
            pattern,
            LIKELY,
            substrings=substrings,
            keywords=keywords_of(local),
            margin=72,
            covers_label=False,
            language=code,
        )


def _after_titles(titles: frozenset[str], words: Vocabulary) -> tuple[str, tuple[str, ...]]:
    """The pattern for a name after one of these courtesy titles, and its substrings."""
    written = {*titles, *(f"{title}." for title in titles & with_trait(words.titles, "abbreviation"))}
    spellings = {title.capitalize() for title in written} | {title for title in written if len(title.rstrip(".")) > 1}
    name = rf"(?:{_SURNAME_IN_CAPITALS}|{_TITLED_NAME})"
    pattern = rf"(?<![\w{LETTER}.'-]){any_of(spellings)} (?:{_COURTESY})?(?P<value>{name})"
    return pattern, tuple(f"{title} " for title in sorted(written))


NAME = (
    _Name(
        "person",
        rf"\b(?:{any_of(_UNMISTAKABLE_TITLES)}|{any_capitalized(ANNOUNCING_TITLES)}\.?){AFTER_A_TITLE}{_TITLED_NAME}",
        LIKELY,
        substrings=(
            *(f"{title}{end}" for title in sorted(ANNOUNCING_TITLES) for end in " ."),
            *map(str.lower, _UNMISTAKABLE_TITLES),
        ),
        keywords=ANNOUNCING_TITLES | keywords_of(_UNMISTAKABLE_TITLES),
        margin=72,
        covers_label=False,
    ),
    *(form for code, words in BESIDES_ENGLISH.items() for form in _courtesy_forms(code, words)),
    _Name(
        "person",
        rf"\b{in_any_case(ALL_LANGUAGES.name_introductions)} (?:{_COURTESY})?(?P<value>{_NAME})",
        LIKELY,
        substrings=tuple(f"{phrase} " for phrase in ALL_LANGUAGES.name_introductions),
        margin=60,
        covers_label=False,
    ),
    PatternRecognizer(  # the display name of an e-mail address
        "person",
        rf"(?:[:,;] |^|\")(?P<value>{_PART},? {_NAME})\"? <[\w.+-]{{1,64}}+@",
        LIKELY,
        substrings=(" <",),
        margin=72,
        covers_label=False,
    ),
    PatternRecognizer(  # a name spelt out in a call
        "person",
        r"(?<![\w'-])[A-Za-z]([ -])(?:[A-Za-z]\1){2,24}[A-Za-z](?![\w'])",
        LIKELY,
        keywords=ALL_LANGUAGES.spelling_context,
        covers_label=False,
    ),
)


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
