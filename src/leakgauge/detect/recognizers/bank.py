"""Codes that name a bank, and crypto wallets."""

from leakgauge.text.patterns import END, LIKELY, ONLY_IN_CONTEXT, START, SURE, PatternRecognizer, stdnum_check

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
