"""Keys, tokens and passwords, known by their form or by their place in a command."""

import re

from leakgauge.detect.cues import is_placeholder
from leakgauge.text.patterns import CUED, LIKELY, SURE, PatternRecognizer, any_of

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


_QUOTED = r"""(?<=")[^"\n]{1,128}(?=")|(?<=')[^'\n]{1,128}(?=')"""
_ARGUMENT = rf"""["']?(?P<value>{_QUOTED}|(?![-<>|&])[^\s"'`]{{1,256}}(?<![;\\]))"""
_SAME_COMMAND = r"\b(?:[^\n|;&]|&(?!&)|(?<=\\)\n){0,240}?\s"
_LONG_OPTION = r"(?<!\S)(?:--(?!no-|ask-|with-|prompt-)(?:[a-z]{2,12}-){0,2}|-(?=[Pp]assword|storepass|keypass))"
_SECRETS = "password passwd pass passphrase storepass keypass"
_TOKENS = "token secret api-key apikey access-key secret-key"
_OPTIONS = {
    "mysql mysqldump mysqladmin mariadb 7z 7za rar unrar": "-p",
    "mongo mongosh mongodump mongorestore": "-p ",
    "sqlcmd bcp zip unzip mosquitto_pub mosquitto_sub ipmitool": "-P ?",
    "ldapsearch ldapadd ldapmodify": "-w ?",
    "redis-cli": "-a ",
    "login": "-p ",
    "smbclient rpcclient": r"-U ?[\w\\/.-]{1,64}%",
    "curl http": r"(?:-[a-zA-Z]{0,4}u ?|-[Ua] |--(?:proxy-)?user[ =]|--auth[ =])[\"']?[\w.@\\-]{0,64}:",
    "openssl": r"(?:-pass(?:in|out|word)? [\"']?pass:|-k )",
    "htpasswd": r"-[a-zA-Z]{0,3}b[a-zA-Z]{0,3} \S{1,128} \S{1,64} ",
}


def _after(prefix: str, *substrings: str, label: str = "password", margin: int = 160) -> PatternRecognizer:
    return PatternRecognizer(
        label,
        prefix + _ARGUMENT,
        CUED,
        check=lambda value: not is_placeholder(value),
        substrings=substrings,
        margin=margin,
    )


COMMAND_LINE = (
    *(
        _after(rf"\b{any_of(names)}(?= ){_SAME_COMMAND}{option}", *(f"{name} " for name in names.split()), margin=400)
        for names, option in _OPTIONS.items()
    ),
    _after(r"\bsshpass -p ?", "sshpass"),
    _after(
        rf"{_LONG_OPTION}(?i:{any_of(_SECRETS)})(?:=| (?!pass:|(?:option|flag|argument|is|to|and|or)\b))",
        *("-pass", "-storepass", "-keypass"),
    ),
    _after(rf"{_LONG_OPTION}{any_of(_TOKENS)}[ =](?=\S{{8}})", "-token", "-secret", "-key", "-apikey", label="api_key"),
    # A cue has to be a whole word, which these are not.
    _after(r"\b(?:[A-Z]{2,16}(?:PASSWORD|PASSWD)|SSHPASS|[A-Z_]{2,32}_PASS)=", "password=", "passwd=", "pass="),
    _after(r"(?i)\b(?:identified by|convertto-securestring(?: -string)?) (?=[\"'])", "identified by", "convertto-"),
    _after(r"\becho [\"']?\w{1,32}:(?=\S{1,128} ?\| ?(?:sudo )?chpasswd)", "chpasswd"),
)
