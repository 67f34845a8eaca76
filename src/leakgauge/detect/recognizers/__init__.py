"""The recognizers that every run uses."""

import re

RECOGNIZERS = [
    ("email", re.compile(r"(?<![\w.+-])[\w.+-]{1,64}@[\w-]+(?:\.[\w-]+)+")),
    ("url", re.compile(r"https?://[^\s<>\"]*[\w/]")),
    ("ssn", re.compile(r"\b\d{3}-\d\d-\d{4}\b")),
    ("credit_card", re.compile(r"\b\d{4}(?:[ -]?\d{4}){3}\b")),
    ("phone_number", re.compile(r"(?:\+\d{1,3} )?(?:\(\d{3}\) ?|\b\d{3}[ .-])\d{3}[ .-]\d{4}\b")),
    ("ip_address", re.compile(r"\b\d{1,3}(?:\.\d{1,3}){3}\b")),
    ("date", re.compile(r"\b(?:\d{4}-\d\d-\d\d|\d\d?/\d\d?/\d{4})\b")),
]
