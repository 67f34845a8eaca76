"""Names of accounts: mentions, logins, and the owner of a home folder."""

from leakgauge.text.languages import ALL_LANGUAGES
from leakgauge.text.patterns import LIKELY, PatternRecognizer, any_of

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
