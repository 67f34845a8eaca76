"""Names of people and organizations, and the accounts that are made from names."""

import regex

from leakgauge.strategies.surrogates.cast import naming_words
from leakgauge.strategies.surrogates.draw import Draw
from leakgauge.strategies.surrogates.name_pools import surnames
from leakgauge.strategies.surrogates.shapes import scramble
from leakgauge.text.languages import ALL_LANGUAGES

_HANDLE_PIECE = regex.compile(r"\p{Lu}?[\p{Ll}\p{M}]+|[\p{L}\p{M}]+|\p{N}+")
_ACRONYM = regex.compile(r"[A-Z]{2,4}")
_DIGITS = regex.compile(r"\p{N}+")


def person(value: str, draw: Draw) -> str:
    random = draw.random(value)
    found = naming_words(value)
    pieces, position = [], 0
    for word in found:
        if len(word[0]) > 1 or not word[0].isascii():
            stand_in = draw.cast.stand_in(word[0])
        else:
            in_full = draw.cast.spell_out(word[0], found[-1][0])
            initial = (draw.cast.stand_in(in_full) if in_full and not draw.attempt else random.choice(surnames()))[0]
            stand_in = initial.upper() if word[0].isupper() else initial.lower()
        pieces += [value[position : word.start()], stand_in]
        position = word.end()
    return _DIGITS.sub(lambda digits: scramble(digits[0], random), "".join(pieces) + value[position:])


def organization(value: str, draw: Draw) -> str:
    return (
        scramble(value, draw.random(value))
        if _ACRONYM.fullmatch(value)
        else draw.reword(value, ALL_LANGUAGES.organization_words)
    )


def username(value: str, draw: Draw) -> str:
    """nora.vance and NoraVance follow the stand-in for Nora Vance."""
    random = draw.random(value)

    def replace(piece: regex.Match[str]) -> str:
        is_name = len(piece[0]) > 1 and not piece[0].isnumeric()
        return draw.cast.stand_in(piece[0]) if is_name else scramble(piece[0], random)

    return _HANDLE_PIECE.sub(replace, value)
