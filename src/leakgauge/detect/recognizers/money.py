"""Sums of money, payment cards, bank accounts and crypto wallets."""

import re
from collections.abc import Iterator, Sequence

from stdnum import luhn

from leakgauge.model.spans import Span
from leakgauge.text.languages import ALL_LANGUAGES
from leakgauge.text.patterns import (
    END,
    LIKELY,
    ONLY_IN_CONTEXT,
    START,
    SURE,
    PatternRecognizer,
    any_of,
    digits_of,
    stdnum_check,
)
from leakgauge.text.view import NormalizedView

_CODES = """USD EUR GBP CHF JPY CNY INR CAD AUD NZD SEK NOK DKK PLN CZK HUF RON RUB UAH TRY TRL BRL MXN ZAR NGN KES AED
    SAR SGD HKD KRW"""
_SIGNS = "$€£¥₹₩₽₺₦"
_SIGN = f"[{_SIGNS}]"
_RUPEES = [f"rs{space}{digit}" for space in ("", " ") for digit in range(10)]
_SUM = r"(?:\d{1,3}(?:[,.']\d{2,3}){1,5}|\d{1,3}(?: \d{3}){1,4}\b|\d{1,15})(?:[.,]\d\d?)?"
_SCALE = rf"(?i:k|m|bn| {any_of(ALL_LANGUAGES.magnitudes)})?"
CURRENCY = rf"(?:{_SIGN}|\b{any_of(_CODES)}\b|\b(?i:{any_of(ALL_LANGUAGES.currencies)})\b)"

AMOUNT = (
    PatternRecognizer(
        "amount",
        # A lone $1 is an argument in a shell or in SQL more often than a price.
        rf"(?<![\w.,])(?:(?:(?:US|[ACR])?{_SIGN}(?!(?<=\$)\d(?![\dkKmM]|[.,]\d| [mb]illion))"
        rf"|{any_of(_CODES)}|Rs\.?) ?{_SUM}{_SCALE}"
        rf"|{_SUM}{_SCALE} ?(?:{_SIGN}|{any_of(_CODES)}|(?i:{any_of(ALL_LANGUAGES.currencies)})))(?!\w)",
        LIKELY,
        min_digits=1,
        substrings=(*_SIGNS, *_CODES.lower().split(), *sorted(ALL_LANGUAGES.currencies), "rs.", *_RUPEES),
        margin=32,
    ),
)


_BRACKETS = re.compile(r"\((?:[^\W\d][\w .]{1,16}: ?)?([^()]{3,240}+)\)")
_WORD = re.compile(r"[^\W\d_]+")
_CURRENCY = re.compile(CURRENCY)
_FIGURES_BEFORE = re.compile(rf"(?P<figures>\d(?:[\d.,']| (?=\d{{3}})){{0,24}})(?:[-–/]{{1,2}})?(?: ?{CURRENCY})?\s?\Z")
_ONLY_FIGURES = re.compile(rf"(?:{CURRENCY} ?)?\d[\d.,' ]{{0,24}}-?(?:{CURRENCY})?")
_BETWEEN_WORDS = re.compile(r"[\s,-]{0,3}(?:\d\d/100 )?")
_PARTS = ALL_LANGUAGES.number_parts | ALL_LANGUAGES.magnitudes
_OTHER_WORDS = ALL_LANGUAGES.sum_words | ALL_LANGUAGES.currencies
_ALL_PARTS = _PARTS | _OTHER_WORDS
_LONGEST_PART = max(map(len, _ALL_PARTS))
_LONGEST_SUM = 200


class AmountInWords:
    """A sum that is written twice, in figures and in words, with one of the two in brackets."""

    labels = ()

    def find(self, view: NormalizedView) -> Iterator[Span]:
        if not view.most_digits or "(" not in view.text:
            return
        for brackets in _BRACKETS.finditer(view.text):
            if _ONLY_FIGURES.fullmatch(brackets[1]):
                yield from _words_before(view, brackets)
            else:
                yield from _words_inside(view, brackets)


def _words_inside(view: NormalizedView, brackets: re.Match[str]) -> Iterator[Span]:
    if not (number := _FIGURES_BEFORE.search(view.text, max(brackets.start() - 40, 0), brackets.start())):
        return
    words = _WORD.findall(view.lower, *brackets.span(1))
    if (
        3 * sum(map(_is_part_of_sum, words)) > 2 * len(words)
        and _has_a_number(words)
        and _has_currency(view.text, number.start(), brackets.end())
    ):
        yield Span(number.start(), number.start() + len(number["figures"].rstrip(".,")), "amount", LIKELY)
        yield Span(*brackets.span(1), "amount", LIKELY)


def _words_before(view: NormalizedView, brackets: re.Match[str]) -> Iterator[Span]:
    if not _CURRENCY.search(brackets[1]):
        return
    words: list[re.Match[str]] = []
    start = brackets.start()
    for word in reversed(list(_WORD.finditer(view.lower, max(start - _LONGEST_SUM, 0), start))):
        if not _BETWEEN_WORDS.fullmatch(view.lower, word.end(), start) or not _is_part_of_sum(word[0]):
            break
        words.append(word)
        start = word.start()
    while words and words[-1][0] in _OTHER_WORDS:
        words.pop()
    if words:
        yield Span(words[-1].start(), words[0].end(), "amount", LIKELY)


def _has_currency(text: str, start: int, end: int) -> bool:
    """Inside, or directly before or after."""
    nearby = _CURRENCY.finditer(text, max(start - 8, 0), end + 16)
    return any(found.end() >= start - 1 and found.start() <= end + 1 for found in nearby)


def _has_a_number(words: Sequence[str]) -> bool:
    return any(word not in _OTHER_WORDS and _is_part_of_sum(word) for word in words)


def _is_part_of_sum(word: str) -> bool:
    """German, Dutch and Italian write a whole number as one word: ventitremila."""
    ends = {0}
    for start in range(len(word)):
        if start in ends:
            stops = range(start + 1, min(start + _LONGEST_PART, len(word)) + 1)
            ends.update(stop for stop in stops if word[start:stop] in _ALL_PARTS)
    return len(word) in ends


BANK = (
    PatternRecognizer(
        "routing_number",
        rf"{START}\d{{9}}{END}",
        ONLY_IN_CONTEXT,
        "routing aba rtn",
        stdnum_check("us.rtn"),
        min_digits=9,
    ),
    PatternRecognizer(
        "routing_number", r"\b[A-Z]{6}[A-Z0-9]{2}(?:[A-Z0-9]{3})?\b", ONLY_IN_CONTEXT, "swift bic", stdnum_check("bic")
    ),
    PatternRecognizer(
        "crypto_wallet",
        r"\b(?:[13][1-9A-HJ-NP-Za-km-z]{25,34}|bc1[a-z0-9]{25,87})\b",
        SURE,
        "",
        stdnum_check("bitcoin"),
        1,
    ),
    PatternRecognizer("crypto_wallet", r"\b0[xX][0-9A-Fa-f]{40}\b", LIKELY, "wallet eth ethereum", substrings=("0x",)),
)


_GAP = r"(?:[ .-]|\r?\n| - |  )"
_GROUPED = rf"\d{{4}}{_GAP}\d{{4}}{_GAP}\d{{4}}{_GAP}\d{{4}}"
_CARD_CONTEXT = ALL_LANGUAGES.card_context


def _is_card(value: str) -> bool:
    digits = digits_of(value)
    # Millisecond timestamps open with 1; among cards only JCB's old 1800 does.
    return (digits[0] in "23456" or digits.startswith("1800")) and bool(luhn.is_valid(digits))


CREDIT_CARD = (
    PatternRecognizer(
        "credit_card",
        rf"(?:{START}|(?<=(?i:card)_))(?:\d{{13,19}}|{_GROUPED}|\d{{4}}{_GAP}\d{{6}}{_GAP}\d{{4,5}}){END}",
        SURE,
        check=_is_card,
        min_digits=13,
    ),
    PatternRecognizer("credit_card", rf"{START}{_GROUPED}{_GAP}\d{{3}}{END}", SURE, check=_is_card, min_digits=19),
    # A mistyped number gives away nearly all of the real one.
    PatternRecognizer(
        "credit_card", rf"{START}(?!(?:(?:19|20)\d\d\W+){{3}}){_GROUPED}{END}", LIKELY, _CARD_CONTEXT, min_digits=16
    ),
    PatternRecognizer(
        "credit_card",
        r"(?<![\w*•])(?:\d{4,6}[ -]?)?(?:[*xX•]{4,12}[ -]?){1,3}\d{4}\b",
        LIKELY,
        _CARD_CONTEXT,
        substrings=("****", "xxxx", "••••"),
        margin=12,
    ),
)


_OPENING = re.compile(r"(?<![a-z0-9])[a-z]{2}\d\d(?=(?:[\s.-]{0,2}[a-z0-9]){11})", re.ASCII)
_GROUP = re.compile(r"[\s.-]{0,2}([a-z0-9]{1,30})\b", re.ASCII)
_GROUPS_OF_FOUR = re.compile(r"[a-z]{2}\d\d[ -][a-z0-9]{4}(?:[ -](?=[a-z]{0,3}\d)[a-z0-9]{4}\b){2,6}(?:[ -]\d{1,3}\b)?")
_SHORTEST_IBAN, _LONGEST_IBAN = 15, 34


class Iban:
    """An IBAN ends where its country's length says."""

    labels = ("iban",)

    def find(self, view: NormalizedView) -> Iterator[Span]:
        if view.most_digits < 8:
            return
        for stretch in view.around_numbers(8, 12):
            for opening in _OPENING.finditer(view.lower, *stretch):
                if end := _end_of_iban(view.lower, opening):
                    yield Span(opening.start(), end, "iban", SURE)
                elif mistyped := _GROUPS_OF_FOUR.match(view.lower, opening.start()):
                    yield Span(*mistyped.span(), "iban", LIKELY)


def _end_of_iban(text: str, opening: re.Match[str]) -> int | None:
    from stdnum import iban
    from stdnum.iso7064 import mod_97_10

    number, end = opening[0], opening.end()
    while (group := _GROUP.match(text, end)) and len(number := number + group[1]) <= _LONGEST_IBAN:
        end = group.end()
        # The checksum alone is the cheap part of the check.
        if (
            len(number) >= _SHORTEST_IBAN
            and mod_97_10.is_valid(number[4:] + number[:4])
            and iban.is_valid(number, False)
        ):
            return end
    return None
