"""Fields whose whole value is personal, whatever its form: by their key, or because they are encoded."""

import base64
import re
from functools import lru_cache

from leakgauge.detect.cues import CUES, find_phrases, is_placeholder
from leakgauge.model.body import Field
from leakgauge.model.labels import resolve, root
from leakgauge.text.fields.roles import key_of, keys_above
from leakgauge.text.fields.words import singular, words_of
from leakgauge.text.view import NormalizedView

# Not `customer`, `account` or `card`, which name a whole record with much in it that is harmless.
_CUES = (
    *("date_of_birth", "phone_number", "fax_number", "street_address", "postcode", "first_name", "last_name"),
    *("ssn", "national_id", "passport_number", "driver_license", "tax_id", "iban"),
)
_OTHER_KEYS = {
    **dict.fromkeys(("birth", "birthdate"), "date_of_birth"),
    **dict.fromkeys(("creditcard", "debitcard"), "credit_card"),
    "fullname": "person",
}
# These announce a value that has the right form, but are the names of other things too.
_AMBIGUOUS = frozenset(("mobile", "mob", "cell", "ph", "whatsapp", "sin", "dl", "tin", "ein", "vat", "taxpayer"))
_OTHER_ADDRESSES = frozenset(
    ("ip", "ipv", "mac", "email", "mail", "web", "server", "host", "remote", "local", "bind", "listen", "memory")
)
_DATE_PARTS = frozenset(("year", "month", "day", "yyyy", "yy", "mm", "dd"))
_NAME_PARTS = frozenset(("first", "middle", "last", "given", "family"))


def label_by_keys(field: Field) -> str | None:
    """That of the nearest personal key above a string or a number."""
    if not any(map(str.isalnum, field.value)) or is_placeholder(field.value):
        return None
    own = key_of(field)[0]
    above = [key for key, _ in keys_above(field)][1:]
    if label := next(filter(None, map(_label_of, above)), None):
        part = resolve(own)  # a policy may keep an address's state
        return part if part and root(part) == "location" and root(label) != "phone_number" else _label_of(own) or label
    if above and own.lower() in _NAME_PARTS and singular(above[0].lower()) == "name":
        return "person"
    is_one_value = field.kind == "number" or isinstance(field.name, int) or _is_part_of_a_birth_date(words_of(own))
    return _label_of(own) if is_one_value or field.value.lstrip("-").isdecimal() else None


@lru_cache(maxsize=1024)
def _label_of(key: str) -> str | None:
    words = words_of(key)
    if not words or singular(words[-1]) in _AMBIGUOUS:
        return None
    if _is_part_of_a_birth_date(words):
        return "date_of_birth"
    spellings = (words, [*words[:-1], singular(words[-1])])
    label = next(filter(None, map(_label_of_ending, spellings)), None)
    return None if label == "street_address" and not _OTHER_ADDRESSES.isdisjoint(words) else label


def _is_part_of_a_birth_date(words: list[str]) -> bool:
    return not _DATE_PARTS.isdisjoint(words) and not {"birth", "dob", "born"}.isdisjoint(words)


def _label_of_ending(words: list[str]) -> str | None:
    view = NormalizedView(" ".join(words[:-1] if words[1:] and words[-1] in ("number", "parts") else words))
    cues = [one.cue for _, end, phrases in find_phrases(view) if end == len(view.text) for one in phrases]
    if cues:
        return next((cue.label for cue in cues if any(cue is CUES[name] for name in _CUES)), None)
    return _OTHER_KEYS.get("".join(words))


_BASE64 = re.compile(r"(data:[\w/.+;=-]{0,99};base64,)?([A-Za-z\d+/_-][A-Za-z\d+/_\r\n-]{15,}+)={0,2}\s*")
# PDF, ZIP and Office, gzip, pictures, sound, video and DICOM.
_FILE = re.compile(
    rb"%PDF-|PK\x03\x04|\xd0\xcf\x11\xe0|\x1f\x8b\x08|\x89PNG|\xff\xd8\xff|GIF8|II\*\0|MM\0\*"
    rb"|RIFF|OggS|fLaC|ID3[\2-\4]|\x1aE\xdf\xa3|.{4}ftyp|.{128}DICM",
    re.DOTALL,
)


def is_encoded_content(value: str) -> bool:
    """A file, prose, JSON or a mail address. One word, as in a cursor, is not, and nor is an embedding."""
    if not (found := _BASE64.fullmatch(value)):
        return False
    if found[1]:
        return True
    try:
        content = base64.urlsafe_b64decode(found[2] + "==")
        if _FILE.match(content):
            return True
        text = content.decode()
    except ValueError:
        return False
    return "".join(text.split()).isprintable() and bool(re.search(r'\w[,.:]?\s+\w|\w@\w|":', text))
