"""Sums of money."""

from leakgauge.text.languages import ALL_LANGUAGES
from leakgauge.text.patterns import LIKELY, PatternRecognizer, any_of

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
