"""Sums of money."""

from leakgauge.text.patterns import LIKELY, PatternRecognizer, any_of

_CODES = """USD EUR GBP CHF JPY CNY INR CAD AUD NZD SEK NOK DKK PLN CZK HUF RON RUB UAH TRY TRL BRL MXN ZAR NGN KES AED
    SAR SGD HKD KRW"""
_NAMES = "dollars euros euro rupees yen yuan francs kronor kroner zlotys liras pesos roubles rubles"
_SIGN = "[$€£¥₹₩₽₺₦]"
_SUM = r"(?:\d{1,3}(?:[,.']\d{2,3}){1,5}|\d{1,3}(?: \d{3}){1,4}\b|\d{1,15})(?:[.,]\d\d?)?"
_SCALE = r"(?i:k|m|bn| (?:thousand|million|billion|lakh|crore))?"

AMOUNT = (
    PatternRecognizer(
        "amount",
        # A lone $1 is an argument in a shell or in SQL more often than a price.
        rf"(?<![\w.,])(?:(?:(?:US|[ACR])?{_SIGN}(?!(?<=\$)\d(?![\dkKmM]|[.,]\d| [mb]illion))"
        rf"|{any_of(_CODES)}|Rs\.?) ?{_SUM}{_SCALE}"
        rf"|{_SUM}{_SCALE} ?(?:{_SIGN}|{any_of(_CODES)}|(?i:{any_of(_NAMES)})))(?!\w)",
        LIKELY,
        min_digits=1,
        margin=10,
    ),
)
