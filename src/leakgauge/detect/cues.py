"""Values that the words before or above them announce: `passport no. X123`, `"city": "Leeds"`, a table's column.

A `ValueFormat` says what such a value looks like, and `CUES` gives each kind its label and its format. Each language
lists its phrases under the names of `CUES`.
"""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache
from typing import Any, get_args

import ahocorasick

from leakgauge.text.languages import ALL_LANGUAGES
from leakgauge.text.languages.vocabulary import CuePosition
from leakgauge.text.name_words import (
    PARTICLES,
)
from leakgauge.text.patterns import LETTER, UPPER, any_of, digits_of
from leakgauge.text.view import NormalizedView


@dataclass(frozen=True)
class ValueFormat:
    pattern: re.Pattern[str]
    in_field: Callable[[str], object]
    """Whether a match is a value, after `key:` or under a heading."""
    in_prose: Callable[[str], object]
    """The same in running text, where any word may follow a cue."""

    def find_end(self, text: str, start: int, stop: int, *, field: bool) -> int | None:
        match = self.pattern.match(text, start, stop)
        if not match or is_placeholder(match[0]):
            return None
        return match.end() if (self.in_field if field else self.in_prose)(match[0]) else None


_PLACEHOLDER = re.compile(r"(?i)[*x•_.-]+$|\[[a-z_ \d]+\]|<[a-z_ -]+>|\$[{(]|\$[A-Z_]+$|\{\{|%s$|not |os\.|self\.")
_NOT_A_CODE = re.compile(
    r"(?i)\d\d?([-/.])\d\d?\1(?:\d\d){1,2}$|\d{4}-\d\d-\d\d(?:$|t)|\d+\.\d\d?$|\d+(?:st|nd|rd|th|s|mg|ml|kg|yo)$"
    r"|\d+-(?:year|month|week|day|hour)|covid|(?:19|20)\d\d[-/](?:19|20)?\d\d$"
    r"|[a-z_]{2,}\d?\.[a-z_]+\d?[a-z_]*$"  # a member of an object or a table
    r"|[a-z]{3,} \d\d?([-/.])\d\d?\2(?:19|20)\d\d$"  # after "card" in "card expires 12/08/2027"
)
_NOBODYS_LOGINS = ("root", "admin", "system", "anonymous", "guest", "daemon", "nobody", "www-data")
_FUNCTION_CALL = re.compile(r"[A-Za-z_][\w.]*[(\[](?:[\"')]|$)")


def is_placeholder(value: str) -> bool:
    """Whether it stands where a value would: `none`, `****`, `$TOKEN`."""
    return value.lower().rstrip("):]}") in ALL_LANGUAGES.empty_values or _PLACEHOLDER.match(value) is not None


def _code_check(fewest_digits: int, shortest: int) -> Callable[[str], bool]:
    def fits(value: str) -> bool:
        size, digits = sum(map(str.isalnum, value)), len(digits_of(value))
        return (
            size >= shortest
            and (digits >= fewest_digits or (digits > 0 and size >= 8))
            and not _NOT_A_CODE.match(value)
        )

    return fits


def _is_phone(value: str) -> bool:
    return len(digits_of(value)) >= 6 and not _NOT_A_CODE.match(value)


def _is_not_a_word(value: str) -> bool:
    return len(value) >= 4 and not re.fullmatch(rf"[(\"']?[{UPPER}]?[^\W\dA-Z_]+(?:[-'/][a-z]+)*\W?|[A-Z-]+\W?", value)


def _is_name(value: str) -> bool:
    return len(value) > 1 and ALL_LANGUAGES.not_names.isdisjoint(value.lower().split())


def _is_full_name(value: str) -> bool:
    words = value.split()
    return len(words) > 1 and _is_name(value) and all(word[0].isupper() or word in PARTICLES for word in words)


def _never(_value: str) -> bool:
    return False


_GROUP = r"[A-Za-z0-9]{1,40}+(?:[-/._][A-Za-z0-9]{1,40}+){0,8}+"
_NAME_WORD = rf"[{LETTER}]{{1,30}}+(?:['-][{LETTER}]{{1,30}}+){{0,2}}+(?:(?<![{LETTER}]{{3}})\.)?(?![\w@]|\.\w\w)"
# A value ends with its line, its quotes or its cell, or where the next key begins.
_NEXT_KEY = r"[\w-]{1,24}+ ?[:=]"
_PARTICLES = rf"(?:{any_of(PARTICLES)} ){{0,2}}"
_CAPITALIZED = rf"(?=[{UPPER}]){_NAME_WORD}"
_NAME = re.compile(
    rf"{_CAPITALIZED}(?:,(?= {_CAPITALIZED}))?(?: (?!{_NEXT_KEY}){_PARTICLES}{_CAPITALIZED}){{0,3}}(?<!,)"
    rf"|{_NAME_WORD}(?: {_NAME_WORD}){{0,2}}(?=[ \t\r]{{0,40}}(?:$|[\n\"',;|<&]))"
)

CODE = ValueFormat(
    re.compile(
        r"\d(?: \d){3,20}(?![\w%]|[-/.,]\d)|"  # spaced out
        rf"#?(?:[A-Z]{{1,4}} (?=\d))?{_GROUP}(?: (?:\d{{2,8}}+(?:[-/]\d{{1,8}}+){{0,3}}+|(?=[A-Z]*\d)[A-Z\d]{{2,8}}+)"
        r"(?![\w:%]|[-/.,]\d| (?:years?|days?|times|months?)\b)){0,6}(?![\w@%]|,\d{3}\b)"
    ),
    _code_check(1, 3),
    _code_check(3, 5),
)
PLATE = ValueFormat(
    re.compile(r"(?:[A-Z\d]{1,8}(?:[ ·-][A-Z\d]{1,5}){0,3}|(?=[a-z-]{0,5}\d)[a-z\d-]{3,9})(?!\w)"),
    _code_check(1, 3),
    _code_check(1, 4),
)
PHONE = ValueFormat(
    re.compile(r"\+?\(?\d(?:[ ()./-]{0,3}\d){4,16}(?: ?(?:x|ext\.?) ?\d{1,6})?(?!\w)"), _is_phone, _is_phone
)
PIN = ValueFormat(re.compile(r"(?:\d{3,8}(?:[ -]\d{3,4})?|\d(?: \d){2,7})(?![\w%]|[.,]\d)"), bool, bool)
POSTCODE = ValueFormat(
    re.compile(r"(?i)(?:[a-z]{1,2}\d[a-z\d]? ?\d[a-z][a-z\d]|\d{2,6}(?:[ -]\d{2,4}| ?(?-i:[A-Z]{2}))?)(?!\w)"),
    _code_check(1, 4),
    _code_check(1, 4),
)
DATE = ValueFormat(
    re.compile(
        r"(?i)(?:\d{1,4}[-/. ]\d\d?[-/. ]\d{1,4}|\d{8}|\d{6}|(?:19|20)\d\d"
        r"|(?:\d\d?(?:st|nd|rd|th)?[ -][a-z]{3,9}|[a-z]{3,9}\.? \d\d?(?:st|nd|rd|th)?),?[ -]\d{4})(?!\w)"
    ),
    bool,
    bool,
)
EXPIRY = ValueFormat(re.compile(r"(?:0[1-9]|1[0-2]) ?/ ?(?:20)?\d\d(?![\w/])"), bool, bool)
SORT_CODE = ValueFormat(re.compile(r"\d\d[ -]?\d\d[ -]?\d\d\b"), bool, bool)
AGE = ValueFormat(re.compile(r"(?:1[01]\d|\d\d?)(?![\w%-]|[.,]\d)"), bool, _never)
DEGREES = ValueFormat(re.compile(r"-?\d{1,3}\.\d{2,15}"), bool, bool)
PASSWORD = ValueFormat(
    re.compile(
        # The view has unescaped a quote inside the string, so only what follows tells it from the closing one.
        r"""(?<=")[^"\n](?:[^"\n]|"(?=[\w!#$%*@^])(?!\w{1,24}=)){0,127}(?<!\\)(?=\\{0,3}")"""
        r"""|(?<=")[^"\n]{1,128}(?=")|(?<=')[^'\n]{1,128}(?=')|(?<=`)[^`\n]{1,128}(?=`)"""
        r"""|(?:(?![&;]\w{1,24}=|</|'(?:, ?'|[}\])]++(?![^\s,;.'"])))[^\s"]){1,256}(?<![.,;])"""
    ),
    lambda value: len(value) > 2 and not _FUNCTION_CALL.match(value),
    lambda value: _is_not_a_word(value) and not _FUNCTION_CALL.match(value),
)
TOKEN = ValueFormat(
    re.compile(r"(?!(?i:bearer|basic|token) )[\w+/~-]{1,2048}+(?:[.:|][\w+/~-]{1,2048}+){0,4}+={0,2}(?![(\[])"),
    lambda value: len(value) >= 8 and (len(value) >= 20 or digits_of(value)),
    lambda value: len(value) >= 10 and digits_of(value) and not value.isdigit(),
)
USERNAME = ValueFormat(
    re.compile(rf"@?[\w{LETTER}]{{1,40}}+(?:[.\\#-][\w{LETTER}]{{1,40}}+){{0,4}}+(?![@(\[])"),
    lambda value: len(value) > 2 and value.lower() not in _NOBODYS_LOGINS,
    lambda value: len(value) > 3 and re.search(r"[^\W\d]\d|\w[._]\w\w|\d[^\W\d]{4}", value),
)
UNMISTAKABLE_USERNAME = ValueFormat(
    re.compile(rf"(?:(?<=[=\"'>])|(?=[\w#.]{{0,40}}?(?:[\d_]|\.\w))){USERNAME.pattern.pattern}"),
    USERNAME.in_field,
    USERNAME.in_prose,
)
"""For keys such as `User:`, which a chat log follows with a message as often as with a login."""
NAME = ValueFormat(_NAME, _is_name, _never)
FULL_NAME = ValueFormat(
    re.compile(rf"(?:{_NAME.pattern})(?=  |\t|[ \t\r]{{0,40}}(?:$|[\n\",;|<(*]|\.(?:\s|$)|{_NEXT_KEY}))"),
    _is_full_name,
    _never,
)
"""For keys such as `Patient` and `From`, after which anything may come."""
WORDS = ValueFormat(
    re.compile(
        rf"[{LETTER}][\w{LETTER}'&/+-]{{0,30}}+(?:(?:(?<=\b\w\w)\.)? (?!{_NEXT_KEY})[\w{LETTER}'&/+-]{{1,30}}+){{0,5}}"
        rf"(?=  |\t|[ \t\r]{{0,40}}(?:$|[\n\"',;|<(*}}]|\.(?:\s|$)|{_NEXT_KEY}))"
    ),
    bool,
    _never,
)
ADDRESS = ValueFormat(
    re.compile(rf"(?:(?!,? {_NEXT_KEY}|(?<=\w{{5}})\. |  )[^\n\r\t\"|;<{{}}\[\]@*]){{6,120}}(?<![\s.,'])"),
    lambda value: " " in value and digits_of(value) and any(map(str.isalpha, value)),
    _never,
)


@dataclass(frozen=True)
class Cue:
    label: str
    value_format: ValueFormat


# Where cues share a phrase, the first whose format fits the value wins.
CUES = {
    "ssn": Cue("ssn", CODE),
    "national_id": Cue("national_id", CODE),
    "passport_number": Cue("passport_number", CODE),
    "driver_license": Cue("driver_license", CODE),
    "tax_id": Cue("tax_id", CODE),
    "license_number": Cue("license_number", CODE),
    "license_plate": Cue("license_plate", PLATE),
    "vehicle_id": Cue("license_plate", CODE),
    "medical_record_number": Cue("medical_record_number", CODE),
    "health_plan_number": Cue("health_plan_number", CODE),
    "case_number": Cue("case_number", CODE),
    "customer_id": Cue("customer_id", CODE),
    "employee_id": Cue("employee_id", CODE),
    "device_id": Cue("device_id", CODE),
    "account_number": Cue("account_number", CODE),
    "routing_number": Cue("routing_number", CODE),
    "sort_code": Cue("routing_number", SORT_CODE),
    "iban": Cue("iban", CODE),
    "credit_card": Cue("credit_card", CODE),
    "identifier": Cue("identifier", CODE),
    "phone_number": Cue("phone_number", PHONE),
    "fax_number": Cue("fax_number", PHONE),
    "password": Cue("password", PASSWORD),
    "api_key": Cue("api_key", TOKEN),
    "pin": Cue("pin", PIN),
    "username": Cue("username", USERNAME),
    "login": Cue("username", UNMISTAKABLE_USERNAME),
    "date_of_birth": Cue("date_of_birth", DATE),
    "expiry": Cue("date", EXPIRY),
    "postcode": Cue("postcode", POSTCODE),
    "coordinates": Cue("coordinates", DEGREES),
    "age": Cue("age", AGE),
    "first_name": Cue("first_name", NAME),
    "last_name": Cue("last_name", NAME),
    "person": Cue("person", NAME),
    "person_role": Cue("person", FULL_NAME),
    "street_address": Cue("street_address", ADDRESS),
    "city": Cue("city", WORDS),
    "location": Cue("location", WORDS),
    "country": Cue("country", WORDS),
    "organization": Cue("organization", WORDS),
    "occupation": Cue("occupation", WORDS),
    "nationality": Cue("nationality", WORDS),
    "gender": Cue("gender", WORDS),
    "religion": Cue("religion", WORDS),
    "political_view": Cue("political_view", WORDS),
    "demographic": Cue("demographic", WORDS),
}


_NUMBER_WORDS = ("number", "num", "no", "nr", "id")


@dataclass(frozen=True)
class Phrase:
    cue: Cue
    position: CuePosition


def find_phrases(view: NormalizedView) -> list[tuple[int, int, list[Phrase]]]:
    """Each phrase that stands as whole words or ends a camelCase key. Of those that end together, the longest first."""
    if view.phrases is None:
        view.phrases = list(_scan(view))
    return view.phrases


def _scan(view: NormalizedView) -> Iterator[tuple[int, int, list[Phrase]]]:
    text, letters = view.text, view.letters
    for last, (length, phrases) in _automaton().iter(letters + " "):
        start = last - length
        if start == 0 or letters[start - 1] == " " or (text[start].isupper() and text[start - 1].islower()):
            yield start, last, phrases


@cache
def _automaton() -> Any:
    spellings: dict[str, list[Phrase]] = {}
    if unknown := ALL_LANGUAGES.cues.keys() - CUES.keys():
        raise ValueError(f"A language lists phrases for cues that do not exist: {', '.join(sorted(unknown))}.")
    for name, cue in CUES.items():
        for position in get_args(CuePosition):
            for phrase in ALL_LANGUAGES.cues.get(name, {}).get(position, ()):
                joined = phrase.replace("_", "")
                for spelling in dict.fromkeys((phrase.replace("_", " "), joined)):
                    if len(spelling) > 2 or spelling == phrase:
                        spellings.setdefault(spelling, []).append(Phrase(cue, position))
                if position in ("anywhere", "numbered"):
                    for word in _NUMBER_WORDS:
                        spellings.setdefault(joined + word, []).append(Phrase(cue, "keys"))
    automaton = ahocorasick.Automaton()
    for spelling, phrases in spellings.items():
        automaton.add_word(spelling + " ", (len(spelling), phrases))
    automaton.make_automaton()
    return automaton
