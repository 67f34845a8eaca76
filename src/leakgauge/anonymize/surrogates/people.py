"""Names of people and organizations, and the accounts that are made from names."""

import regex

from leakgauge.anonymize.surrogates.attempt import Attempt
from leakgauge.anonymize.surrogates.characters import scramble
from leakgauge.anonymize.surrogates.name_map import identifying_words
from leakgauge.anonymize.surrogates.name_pools import surnames

_HANDLE_PIECE = regex.compile(r"\p{Lu}?[\p{Ll}\p{M}]+|[\p{L}\p{M}]+|\p{N}+")
_ACRONYM = regex.compile(r"[A-Z]{2,4}")
_DIGITS = regex.compile(r"\p{N}+")


def person(value: str, attempt: Attempt) -> str:
    random = attempt.random(value)
    found = identifying_words(value, attempt.locale)
    pieces, position = [], 0
    for word in found:
        if len(word[0]) > 1 or not word[0].isascii():
            surrogate = attempt.names.surrogate_for(word[0])
        else:
            in_full = attempt.names.name_for_initial(word[0], found[-1][0])
            initial = (
                attempt.names.surrogate_for(in_full) if in_full and not attempt.number else random.choice(surnames())
            )[0]
            surrogate = initial.upper() if word[0].isupper() else initial.lower()
        pieces += [value[position : word.start()], surrogate]
        position = word.end()
    return _DIGITS.sub(lambda digits: scramble(digits[0], random), "".join(pieces) + value[position:])


def organization(value: str, attempt: Attempt) -> str:
    return (
        scramble(value, attempt.random(value))
        if _ACRONYM.fullmatch(value)
        else attempt.replace_words(value, attempt.locale.words.organization_words)
    )


def username(value: str, attempt: Attempt) -> str:
    """nora.vance and NoraVance follow the surrogate for Nora Vance."""
    random = attempt.random(value)

    def replace(piece: regex.Match[str]) -> str:
        is_name = len(piece[0]) > 1 and not piece[0].isnumeric()
        return attempt.names.surrogate_for(piece[0]) if is_name else scramble(piece[0], random)

    return _HANDLE_PIECE.sub(replace, value)
