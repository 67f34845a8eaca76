"""Keys and tokens that are known by their form."""

import re

from leakgauge.text.patterns import LIKELY, SURE, PatternRecognizer

_PREFIXES = (
    *("sk-", "sk_live_", "sk_test_", "pk_live_", "rk_live_", "whsec_", "ghp_", "gho_", "ghu_", "ghs_", "ghr_"),
    *("github_pat_", "glpat-", "xoxb-", "xoxp-", "xoxa-", "xapp-", "hf_", "npm_", "pypi-", "shpat_", "dop_v1_"),
    *("AKIA", "ASIA", "AIza", "ya29.", "SG."),
)
_RUN = re.compile(r"[A-Z]?[a-z]+|[A-Z]+|\d+")


def _looks_random(value: str) -> bool:
    """Letters and digits alternate more often than in words, paths or names in code."""
    if "/" in value and value.islower():  # Base64 has capitals too
        return False
    runs = _RUN.findall(value)
    return (
        any(map(str.isalpha, runs))
        and sum(run.isdigit() for run in runs) >= 2
        and sum(map(len, runs)) < 3.6 * len(runs)
    )


SECRET = (
    PatternRecognizer(
        "api_key",
        rf"(?<![\w-])(?:{'|'.join(map(re.escape, _PREFIXES))})"
        rf"(?=[a-z_-]{{0,40}}+[A-Z\d])[\w-]{{16,}}+(?:\.[\w-]{{16,}}+)?",
        SURE,
        check=lambda value: not value.isalpha() or len(value) == 20 or not value.isupper(),
        substrings=tuple(prefix.lower() for prefix in _PREFIXES),
    ),
    PatternRecognizer("api_key", r"(?<![\w-])eyJ[\w-]{8,}+\.[\w-]{8,}+(?:\.[\w-]++){0,3}", SURE, substrings=("eyj",)),
    PatternRecognizer(
        "api_key",
        # A key that was cut short has no closing line.
        r"-----BEGIN [A-Z ]{0,20}PRIVATE KEY[A-Z ]{0,6}-----(?:\s++[\w-]++: .++)*+(?:\s*+[\w+/=]{16,}+)*+"
        r"(?:[\s\w+/=]{0,40}+-----END [A-Z ]{1,40}-----)?",
        SURE,
        keywords="begin",
    ),
    PatternRecognizer("password", r"\$(?:2[aby]|argon2\w{1,2}|[156y])\$[\w$./+=,]{20,}+", SURE, substrings=("$",)),
    PatternRecognizer("password", r"://[^\s:/@]{0,64}+:(?P<value>[^\s/]{1,128})@", SURE, substrings=("://",)),
    PatternRecognizer(
        "api_key", r"(?<![\w+/-])(?!\w{8}-\w{4}-\w{4}-)[\w+/-]{20,}+={0,2}", LIKELY, check=_looks_random, min_digits=2
    ),
)
