"""The keys of a folder's `profile.yaml`: what its language is called, and how its text is recognized."""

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
