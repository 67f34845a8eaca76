"""How a time of day is written, and how far a shift moves it."""

from dataclasses import dataclass

import regex

from leakgauge.anonymize.surrogates.characters import keyed_random, match_case
from leakgauge.text.languages import ALL_LANGUAGES
from leakgauge.text.patterns import any_of

MINUTES_A_DAY = 24 * 60
_DIGITS = 12
_SECOND = 1_000_000_000_000
"""In ticks, which are as fine as the longest fraction."""

HOUR = r"(?P<hour>2[0-3]|[01]?[0-9])"
MINUTE = r"(?P<minute>[0-5][0-9])"
HALF = r"\s?(?P<half>[ap])\.?m(?!\p{L})"
_SECONDS = rf"(?P<seconds>[0-5][0-9])(?:(?:\.|[,:](?=(?:\d{{3}})+\b))(?P<fraction>[0-9]{{1,{_DIGITS}}}))?"
# Listed, since any other word in capitals may be a name.
_ZONE_NAME = (
    r"(?-i:Z|UTC?|GMT|(?:[ECMPANH]|AK|A[ECW]|NZ)[SD]T|[ECMP]T|[CEWM]ES?T|MES?Z|[BIJKSG]ST|MSK|SAST|[CEW]AT"
    r"|(?:HK|SG|PH|MY|IC|PK|NP|BR|AR|CL|CO|TR|ID)T|WIB)(?!\p{L})"
)
_HOURS_AHEAD = r"(?:0[0-9]|1[0-4])(?::?[0-5][0-9])?(?!:?[0-9])"
# Without seconds, the -11:00 of 10:00-11:00 ends a range.
_SIGN = r"(?:\+|(?<=:\d\d:\d\d[.,\d]*\s?|T\d\d:\d\d)-|(?<=\d,? \d\d?:\d\d )-|(?<=\s)-(?=\d{4}))"
_OFFSET = rf"(?:(?:GMT|UTC)[+-](?:{_HOURS_AHEAD}|[0-9](?::[0-9]{{2}})?)|{_SIGN}{_HOURS_AHEAD})"
_REGION = r"(?:Africa|America|Antarctica|Asia|Atlantic|Australia|Europe|Indian|Pacific|Etc|US)(?:/[a-z_-]+){1,2}"
_IN_WORDS = r"(?:[a-z]+\.? ){1,4}(?:Standard|Daylight|Summer|Mean|Universal) Time"
_NAMED = rf"(?:{_ZONE_NAME}|{_REGION}|{_IN_WORDS})"
_COMMENT = rf"\s?\((?:(?-i:[A-Z]{{1,4}}T)|(?:GMT|UTC)?[+-]{_HOURS_AHEAD})\)"
_ZONE = (
    rf"(?:\s?(?:{any_of(ALL_LANGUAGES.hour_words)})\b)?(?:\.?\s?{_OFFSET}(?:{_COMMENT})?)?"
    rf"(?:\.?\s?(?:{_NAMED}|[(\[]{_NAMED}[)\]])){{0,2}}"
)
TIMES = (
    rf"{HOUR}:{MINUTE}(?::{_SECONDS})?(?:{HALF})?{_ZONE}",
    # As Db2, Oracle and file names have it. Anywhere else it would be a date.
    rf"(?<=\d{{4}}-\d\d-\d\d[-T_ ]|\d-[a-z]{{3}}-\d{{2,4}} ){HOUR}[.-]{MINUTE}[.-]{_SECONDS}(?:{HALF})?{_ZONE}",
    rf"(?<=\d{{4}}-\d\d-\d\dT)(?=\d{{6}}){HOUR}{MINUTE}{_SECONDS}{_ZONE}",
    rf"{HOUR}[時时]{MINUTE}分(?:{_SECONDS}秒)?",
    rf"(?P<hour>1[0-2]|0?[1-9])(?:\.{MINUTE})?{HALF}{_ZONE}",
)
"""A zone is part of the match, and so stays as it is."""
ANY_TIME = regex.sub(r"\(\?P<\w+>", "(?:", TIMES[0])


@dataclass(frozen=True, repr=False)
class Offset:
    days: int = 0
    minutes: int = 0
    ticks: int = 0
    """Under a minute more. Seconds that stayed would link a row to its original."""

    @classmethod
    def of(cls, key: bytes, days: int, minutes: int, topic: object) -> "Offset":
        return cls(days, minutes, keyed_random(key, "seconds", topic).randrange(_SECOND, 59 * _SECOND))

    def add_to(self, seconds: int, fraction: str) -> tuple[int, str]:
        """All but the days. The result is as precise as the value, so equally precise values keep their distance."""
        scale = 10 ** len(fraction)
        moved = (seconds + self.minutes * 60) * scale + int(fraction or 0) + self.ticks * scale // _SECOND
        return moved // scale, fraction and str(moved % scale).zfill(len(fraction))


def minute_of_day(match: regex.Match[str]) -> int:
    hour = int(match["hour"])
    if match["half"]:
        hour = hour % 12 + (12 if match["half"] in "pP" else 0)
    return hour * 60 + int(match["minute"] or 0)


def move_time(match: regex.Match[str], offset: Offset) -> tuple[int, dict[str, str]]:
    """The days that it gains or loses by crossing midnight, and its new fields."""
    minutes, second, fraction = minute_of_day(match) + offset.minutes, 0, ""
    if match["seconds"]:
        seconds, fraction = offset.add_to(minute_of_day(match) * 60 + int(match["seconds"]), match["fraction"] or "")
        minutes, second = divmod(seconds, 60)
    days, minutes = divmod(minutes, MINUTES_A_DAY)
    hour, minute = divmod(minutes, 60)
    padded = match["hour"].startswith("0") or (len(match["hour"]) == 2 and not match["half"])
    return days, {
        "hour": str((hour % 12 or 12) if match["half"] else hour).zfill(2 if padded else 1),
        "minute": f"{minute:02}",
        "seconds": f"{second:02}",
        "fraction": fraction,
        "half": match_case("p" if hour >= 12 else "a", match["half"] or ""),
    }
