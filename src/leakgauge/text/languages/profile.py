"""The keys of a folder's `profile.yaml`: how its language is recognized, and what holds for it as a whole."""

from pydantic import BaseModel, ConfigDict

from leakgauge.text.languages.vocabulary import OrderedWords, Words


class Profile(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    name: str
    supported: bool = False
    """Whether the folder is complete. A run warns of text in any other language."""
    scripts: Words
    """The first word of the Unicode names of its letters: LATIN, CYRILLIC, CJK."""
    letters: str = ""
    """Its lower-case letters beyond ASCII."""
    frequent_words: Words = frozenset()
    """These tell it from the other languages of its script."""
    word_endings: OrderedWords = ()
    """These tell its terse notes, which have few frequent words, from a language that no folder describes."""
    capitalizes_nouns: bool = False
    """If so, a capital after an article does not show a surname."""
    units_before_tens: bool = False
    """As in "zweiundneunzig"."""
    faker_locales: OrderedWords = ()
    """Surrogates take their names from all of these, and their places and jobs from the first."""
    phone_regions: OrderedWords = ()
    """Where a number without a country code may be from, the likeliest first."""
