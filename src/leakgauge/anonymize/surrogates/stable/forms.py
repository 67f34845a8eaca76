"""Write a known value's surrogate as a mention writes the value."""

import unicodedata

import regex

from leakgauge.anonymize.surrogates.characters import alphanumerics, fill_template, match_case
from leakgauge.text.normalization import fold

_WORD = regex.compile(r"[\p{L}\p{M}\p{N}]+")
_SPELLED_OUT = str.maketrans({"ä": "ae", "ö": "oe", "ü": "ue", "å": "aa", "ø": "oe", "æ": "ae"})
_WITHOUT_STROKES = str.maketrans("øłđıØŁĐ", "oldiOLD")


def without_accents(text: str) -> str:
    if text.isascii():
        return text
    letters = unicodedata.normalize("NFD", text.translate(_WITHOUT_STROKES))
    return unicodedata.normalize("NFC", "".join(one for one in letters if not "\u0300" <= one <= "\u036f"))


def spellings(word: str) -> list[str]:
    """Jürgen, Juergen and Jurgen."""
    folded = fold(word)
    return [folded, without_accents(folded.translate(_SPELLED_OUT)), without_accents(folded)]


def code_in_form(form: str, known: str, surrogate: str) -> str | None:
    """For all or a part of a code, however it is spaced: "10442" and "k 10442" for K-10442."""
    part, whole, new = (alphanumerics(one) for one in (form, known, surrogate))
    at = whole.lower().rfind(part.lower())
    if not part or at < 0 or not len(whole.lower()) == len(whole) == len(new):
        return None
    return fill_template(new[at : at + len(part)], form)


def words_in_form(form: str, known: str, surrogate: str) -> str:
    """Word by word for a part, such as "Cooley" of "Cooley Hospital". Otherwise the whole, in the form's case."""
    old, new, written = (_WORD.findall(one) for one in (known, surrogate, form))
    if len(old) == len(new):
        pairs = {spelling: other for word, other in zip(old, new, strict=True) for spelling in spellings(word)}
        if written and all(fold(word) in pairs for word in written):
            return _WORD.sub(lambda word: in_case_of(pairs[fold(word[0])], word[0]), form)
    return in_case_of(surrogate, form)


def in_case_of(surrogate: str, form: str) -> str:
    return match_case(surrogate.title() if surrogate.isupper() and form.istitle() else surrogate, form)
