"""Codes that name a bank, and crypto wallets."""

from leakgauge.text.shape import END, LIKELY, ONLY_IN_CONTEXT, START, SURE, Shape, passes

BANK = (
    Shape("routing_number", rf"{START}\d{{9}}{END}", ONLY_IN_CONTEXT, "routing aba rtn", passes("us.rtn"), digits=9),
    Shape("routing_number", r"\b[A-Z]{6}[A-Z0-9]{2}(?:[A-Z0-9]{3})?\b", ONLY_IN_CONTEXT, "swift bic", passes("bic")),
    Shape(
        "crypto_wallet", r"\b(?:[13][1-9A-HJ-NP-Za-km-z]{25,34}|bc1[a-z0-9]{25,87})\b", SURE, "", passes("bitcoin"), 1
    ),
    Shape("crypto_wallet", r"\b0[xX][0-9A-Fa-f]{40}\b", LIKELY, "wallet eth ethereum", marks=("0x",)),
)
