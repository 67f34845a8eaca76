"""E-mail and web addresses, IP and MAC addresses, and the names of accounts."""

import ipaddress
import re

from leakgauge.text.languages import ALL_LANGUAGES
from leakgauge.text.patterns import LETTER, LIKELY, SURE, PatternRecognizer, any_of

_LOCAL = rf"[\w{LETTER}.%+-]"
_PART = rf"[\d{LETTER}][\w{LETTER}-]{{0,62}}+"
_AT = r"(?: ?[\[({<]at[\])}>] ?| @ )"
_DOT = r"(?: ?[\[({<]dot[\])}>] ?| dot )"
_SCALED_IMAGE = re.compile(r"@\d(?:\.\d)?x\.(?:png|jpe?g|gif|webp|svg|avif|pdf)$")

EMAIL = (
    PatternRecognizer(
        "email",
        rf"(?<!{_LOCAL})(?:{_LOCAL}*\.\.(?=\w))?+[.%+-]*+"
        rf"(?P<value>(?:[{LETTER}.]{{1,30}}')?{_LOCAL}++@(?:{_PART}\.){{1,8}}[{LETTER}]{{2,24}})",
        SURE,
        check=lambda value: not _SCALED_IMAGE.search(value),
        substrings=("@",),
    ),
    # A login on a host, or an address cut short. After the @ of a package comes a version.
    PatternRecognizer(
        "email",
        rf"(?<!{_LOCAL})\w{_LOCAL}++@(?!latest|sha\d|v\d)[A-Za-z][\w-]{{2,}}+(?!\.\w)",
        LIKELY,
        substrings=("@",),
    ),
    PatternRecognizer(  # spelt out to escape scrapers
        "email",
        rf"(?i)(?<!{_LOCAL})\w{_LOCAL}{{0,63}}+(?:{_DOT}\w{{1,30}}+){{0,3}}"
        rf"(?:{_AT}(?:{_PART}(?:\.|{_DOT})){{1,4}}|(?:@| at )(?:{_PART}\.){{0,2}}(?:{_PART}{_DOT}){{1,4}}"
        r"| at (?:gmail|hotmail|yahoo|outlook|icloud)\.)[a-z]{2,12}\b",
        LIKELY,
        substrings=(
            "at]",
            "at)",
            "at}",
            "at>",
            " @ ",
            " dot ",
            "dot]",
            "dot)",
            "mail.",
            "yahoo.",
            "outlook.",
            "icloud.",
        ),
        margin=90,
    ),
)


_CHARACTER = r"""[^\s<>"`|\\^{}()\[\]“”«»\u3000-\u303f]"""
# An apostrophe may be a part of the address, but not one that closes a string in code.
_NO_CLOSING_QUOTE = r"(?!'(?:[,;:+]|/>|\.\w{1,20}\())"
# A comma may be a part too, unless a comma has opened the address as a cell of a row.
_CELL = r"(?P<cell>(?<=,))?+"
_REST = (
    rf"(?:='\w[\w%+.@-]{{0,64}}+'|{_NO_CLOSING_QUOTE}(?(cell)(?!,)){_CHARACTER}"
    rf"|\({_CHARACTER}{{0,200}}+\)|\[{_CHARACTER}{{0,200}}+\])*(?<![.,;:!?'*])"
)
# Without a scheme, only endings that are seldom a file type or an attribute count.
_ENDINGS = "com org net edu gov biz io co uk de fr nl eu ca au nz ch se dk fi ru br jp cn za ie es mx"
_ENDINGS_BEFORE_A_PATH = "me ly gl be gg tv ai app dev info it in us pl pt at no social"
_HOST = rf"(?<![\w@.-])(?<![a-z]://){_CELL}(?:[a-z0-9][a-z0-9-]{{0,62}}+\.){{1,6}}"

URL = (
    PatternRecognizer("url", rf"(?i)\b{_CELL}[a-z][a-z0-9+]{{1,15}}+://(?=[\w\[/:]){_REST}", SURE, substrings=("://",)),
    PatternRecognizer("url", rf"(?i)(?<![\w@./-]){_CELL}www\.(?=\w){_REST}", SURE, substrings=("www.",)),
    PatternRecognizer(
        "url",
        rf"{_HOST}(?:{any_of(_ENDINGS)}(?![\w@(-]|\.\w)(?::\d{{2,5}})?(?:/{_REST})?"
        rf"|{any_of(_ENDINGS_BEFORE_A_PATH)}/(?=\w){_REST})",
        LIKELY,
        keywords=f"{_ENDINGS} {_ENDINGS_BEFORE_A_PATH}",
        substrings=tuple(sorted({f".{ending}" for ending in f"{_ENDINGS} {_ENDINGS_BEFORE_A_PATH}".split()})),
    ),
)


def _identifies_a_host(value: str) -> bool:
    """Loopback, "any" and netmasks are the same on every machine."""
    try:
        address = ipaddress.ip_address(value)
    except ValueError:
        return False
    return not (address.is_loopback or address.is_unspecified or value.startswith("255."))


def _is_ipv4(value: str) -> bool:
    return _identifies_a_host(".".join(str(int(part)) for part in value.split(".")))


def _is_ipv6(value: str) -> bool:
    """Slices such as a[1::2] and names such as Face::add parse as addresses too."""
    return len(value) > 6 and any(map(str.isdigit, value)) and _identifies_a_host(value)


_HEX = "[0-9A-Fa-f]"
_IPV4 = r"\d{1,3}(?:\.\d{1,3}){3}"

NETWORK = (
    PatternRecognizer(
        "ip_address", rf"(?<![^\W_])(?<!\d\.){_IPV4}(?![^\W_]|\.\d)", LIKELY, "ip host client addr", _is_ipv4, 4
    ),
    PatternRecognizer(
        "ip_address",
        rf"(?<!\w)(?:{_HEX}{{1,4}}|:(?=:))(?::{_HEX}{{0,4}}){{1,6}}:(?:{_IPV4}|{_HEX}{{1,4}}|(?<=::))(?!\w)",
        SURE,
        check=_is_ipv6,
        substrings=(":",),
    ),
    PatternRecognizer(
        "mac_address",  # of up to 20 bytes, as InfiniBand's are
        rf"(?<!\w)(?<!\b{_HEX}{{2}}[:-])(?:{_HEX}{{2}}([:-])(?:{_HEX}{{2}}\1){{4}}{_HEX}{{2}}(?:\1{_HEX}{{2}}){{0,14}}"
        rf"|{_HEX}{{4}}\.{_HEX}{{4}}\.{_HEX}{{4}})(?!\w|[:.-]{_HEX}{{2}})",
        SURE,
        min_digits=2,
    ),
)


_NOT_PEOPLE = """here everyone channel all param params return returns throws override property staticmethod classmethod
    dataclass media import test deprecated author see since type types home work"""
_SHARED_FOLDERS = "shared public default user username runner ubuntu admin administrator me"
_SERVICES = "daemon nobody news mail postgres mysql oracle git ftp sshd www-data test login"
_NO_ACCOUNT = "invalid illegal input id name data type role token credentials account request"
_BUILT_IN_DOMAINS = "AUTHORITY BUILTIN SERVICE APPPOOL SOFTWARE SYSTEM"
_FILE_ENDINGS = (".exe", ".dll", ".sys", ".txt", ".log", ".bat", ".ini", ".csv", ".xml", ".json")
_NOT_A_LOGIN = any_of({*_SHARED_FOLDERS.split(), *ALL_LANGUAGES.not_logins})

HANDLE = (
    PatternRecognizer(
        "username",
        rf"(?<![\w@./+-])@(?!(?i:{any_of(_NOT_PEOPLE)})\b)(?=\d{{0,9}}[A-Za-z_])\w{{2,32}}+(?:[.-]\w{{1,32}}+){{0,3}}+"
        r"(?![(/])",
        LIKELY,
        substrings=("@",),
    ),
    PatternRecognizer(
        "username",
        rf"(?i)\b(?:log(?:ged|ging)?|sign(?:ed|ing)?)[ -]?[io]n as (?!{_NOT_A_LOGIN}\b)"
        r"(?:[\w.-]{2,32}+\\)?+(?P<value>[a-z]\w{2,31}+(?:[.-]\w{1,31}+){0,2}+)(?!@)",
        LIKELY,
        substrings=("in as ", "on as "),
        margin=72,
    ),
    PatternRecognizer(  # what sshd and PAM log
        "username",
        r"(?i)\b(?:(?:invalid|illegal|authenticating|(?:opened|closed|failure|failures) for) user"
        r"|(?:accepted|failed) (?:password|publickey|none|keyboard-interactive(?:/pam)?) for"
        r"|(?:login|logon|authentication) (?:failed|failure|succeeded|successful) for(?: user)?"
        rf"|by(?= \S{{1,32}}\(uid=)) (?!(?:{_NOT_A_LOGIN}|{any_of(_NO_ACCOUNT)}|{any_of(_SERVICES)})(?![\w-]|\.\w))"
        r"(?P<value>[a-z]\w{0,31}+(?:[.-]\w{1,31}+){0,2}+)(?= from | port | by | \[| \d|\(uid|[ \r]*(?:\n|\Z))",
        LIKELY,
        substrings=(" user ", " for ", "(uid="),
        margin=72,
    ),
    PatternRecognizer(  # DOMAIN\login
        "username",
        rf"(?<![\w\\/%$.-])(?!HK|{any_of(_BUILT_IN_DOMAINS)}\\)[A-Z][A-Z\d-]{{2,14}}+\\{{1,2}}"
        rf"(?!(?i:{any_of(_SHARED_FOLDERS)}|domain|system)\b(?!\.\w))"
        rf"(?P<value>[A-Za-z]\w{{0,31}}+(?:[.-]\w{{1,31}}+){{0,2}}+)(?<!\\\w)(?![\\{{(])",
        LIKELY,
        check=lambda value: not value.lower().endswith(_FILE_ENDINGS),
        substrings=("\\",),
    ),
    PatternRecognizer("username", r"(?<![\w/])/?u/[\w-]{3,20}\b", LIKELY, substrings=("u/",)),
    PatternRecognizer(
        "username",
        rf"(?:(?<![\w.])/home/|(?<![\w.])/Users/|:\\Users\\)(?!(?i:{any_of(_SHARED_FOLDERS)})\b)"
        r"(?P<value>\w[\w.-]{0,31}\w)",
        LIKELY,
        substrings=("/home/", "users/", "users\\"),
    ),
)
