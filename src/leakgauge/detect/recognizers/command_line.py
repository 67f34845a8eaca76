"""Passwords and tokens in the arguments of a command."""

from leakgauge.detect.cues.values import is_placeholder
from leakgauge.text.patterns import CUED, PatternRecognizer, any_of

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
