"""What a written date shows about the way its column writes dates."""

import re

_NUMERIC = re.compile(
    r"(?<![\d/.:-])(?P<first>[0-3]?\d)(?P<separator>[-/.]) ?(?P<second>[0-3]?\d)(?:[-/.] ?(?:\d\d){1,2}(?!\d)|$)"
)
_TIME = re.compile(
    r"(?:(?<![\d+-])(?=\d\d?:\d\d)|^\d{8}[T_ -]?(?=\d{4})|^\d{4}-\d\d-\d\d[-T_ ](?=\d\d[\d.-])"
    r"|^\d\d-[a-z]{3}-\d{2,4} (?=\d))(?P<digits>[\d:.,]+)\s?(?P<morning>a\.?m)?",
    re.IGNORECASE,
)
_UNIX_TIME = re.compile(r"(1[0-9]{9})(\.[0-9]+|(?:[0-9]{3}){0,3})")
_SECONDS_A_DAY = 86_400


def day_comes_first(value: str) -> bool | None:
    """None unless it can be read in one order only, as 28/04/2019 can."""
    low, high = sorted(fields := _fields(value))
    return fields[0] == high if 1 <= low <= 12 < high <= 31 else None


def fits_both_orders(value: str) -> bool:
    return all(1 <= field <= 12 for field in _fields(value))


def is_dotted(value: str) -> bool:
    return bool((found := _NUMERIC.search(value)) and found["separator"] == ".")


def is_midnight(value: str) -> bool | None:
    """None without a time of day."""
    if found := _UNIX_TIME.fullmatch(value):
        return not (int(found[1]) % _SECONDS_A_DAY or found[2].strip(".0"))
    if found := _TIME.search(value):
        return not (found["digits"].removeprefix("12") if found["morning"] else found["digits"]).strip("0:.,")
    return None


def _fields(value: str) -> tuple[int, int]:
    return (int(found["first"]), int(found["second"])) if (found := _NUMERIC.search(_TIME.sub("", value))) else (0, 0)
