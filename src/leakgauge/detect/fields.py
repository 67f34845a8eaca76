"""Detection among fields: a key is context for its value, or makes all of it personal, and fields share their finds."""

import base64
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import lru_cache

from leakgauge.detect.cues import CUES, FULL_NAME, find_phrases, is_placeholder
from leakgauge.detect.recognizers.cued import Fields
from leakgauge.model.body import Body, Field
from leakgauge.model.labels import OTHER, resolve, root
from leakgauge.model.spans import Span, SpanIndex, resolve_overlaps
from leakgauge.text.fields.guard import FormatGuard
from leakgauge.text.fields.roles import Role, is_call_id, key_of, keys_above
from leakgauge.text.fields.words import PEOPLE, singular, words_of
from leakgauge.text.markup import find_markup
from leakgauge.text.normalization import find_edits
from leakgauge.text.patterns import CERTAIN, LIKELY
from leakgauge.text.view import NormalizedView

_LONGEST_VALUE = 200
_ID_LABELS = {"patient": "medical_record_number", "employee": "employee_id"}


class FieldValues:
    """Spans are those of `view`, the view of the decoded text, except where a method says otherwise."""

    def __init__(self, body: Body) -> None:
        self._body, self.view = body, _view_of(body)
        self._guard = FormatGuard(body)

    def admit(self, spans: Iterable[Span], *, found_elsewhere: bool = False) -> list[Span]:
        parts = self._guard.admit(map(self.view.to_original, spans), found_elsewhere=found_elsewhere)
        return list(map(self.view.from_original, parts))

    def announced_by_keys(self) -> Iterator[Span]:
        """Values whose key does not stand right before them, or says too little alone, and what is encoded."""
        for field in self._body.fields:
            if field.kind == "key" or not field.value or self._guard.role(field) is not Role.DATA:
                continue
            if label := OTHER if is_encoded_content(field.value) else label_by_keys(field):
                yield self.view.from_original(Span(field.start, field.end, label, CERTAIN))
            elif len(field.value) <= _LONGEST_VALUE:
                yield from map(self.view.from_original, _announced(field, _full_key(field)))

    def finish(self, spans: Sequence[Span]) -> list[Span]:
        """Turns spans of the decoded text into sorted and disjoint ones of the source, each inside one field."""
        parts = [_whole_name(field, part) for span in spans for field, part in self._body.parts(span)]
        tied = resolve_overlaps([*parts, *self._whole_call_ids(parts)])
        return list(map(self._body.to_source, self._with_one_label_for_each_value(tied)))

    def in_data(self, spans: Iterable[Span]) -> list[Span]:
        """As `admit`, for spans of the decoded text."""
        return list(self._guard.admit(spans))

    def _whole_call_ids(self, spans: Sequence[Span]) -> Iterator[Span]:
        """An id that is hidden in a call is hidden alike in its reply."""
        copies: dict[str, list[Span]] = defaultdict(list)
        for field in filter(is_call_id, self._body.fields):
            copies[field.value].append(field.span)
        index = SpanIndex(spans)
        for places in copies.values():
            if found := [span for place in places for span in index.touching(place)]:
                yield from (replace(found[0], start=place.start, end=place.end) for place in places)

    def _with_one_label_for_each_value(self, spans: Sequence[Span]) -> list[Span]:
        """Otherwise a value would get two placeholders. A short number is often another thing each time."""
        values = [self._body.text[span.start : span.end] for span in spans]
        labels: dict[str, str] = {}
        for span, value in sorted(zip(spans, values, strict=True), key=lambda pair: -pair[0].score):
            if len(value) > 3:
                labels.setdefault(value, span.label)
        return [replace(span, label=labels.get(value, span.label)) for span, value in zip(spans, values, strict=True)]


def _view_of(body: Body) -> NormalizedView:
    """A backslash that is left after decoding is read as it would be in its string alone."""
    literal: set[int] = set()
    for field in (field for field in body.fields if "\\" in field.value):
        escapes = {start for start, _, _ in find_edits(field.value, find_markup(field.value))}
        literal.update(field.start + at for at, one in enumerate(field.value) if one == "\\" and at not in escapes)
    return NormalizedView(body.text, literal)


@lru_cache(maxsize=1024)
def _holds_a_cue(key: str) -> bool:
    return bool(find_phrases(NormalizedView(key)))


def _announced(field: Field, key: str) -> list[Span]:
    words = words_of(key)
    is_a_persons_id = words[-1:] == ["id"] and not PEOPLE.isdisjoint(words[-2:-1])
    if not is_a_persons_id and (key == field.name or not _holds_a_cue(key)):
        return []
    prefix = f'"{key}": "'
    view, shift = NormalizedView(f'{prefix}{field.value}"'), field.start - len(prefix)
    spans = [
        replace(span, start=span.start + shift, end=min(span.end + shift, field.end))
        for span in map(view.to_original, Fields().find(view))
        if span.start >= len(prefix)
    ]
    if is_a_persons_id and not spans and not is_placeholder(field.value):  # too short or too plain for a code
        return [Span(field.start, field.end, _ID_LABELS.get(words[-2], "customer_id"), LIKELY)]
    return spans


def _whole_name(field: Field, span: Span) -> Span:
    """A key has no context of its own, and the model often finds only half of a name in it."""
    is_name = field.kind == "key" and span.label == "person"
    if is_name and FULL_NAME.find_end(field.value, 0, len(field.value), field=True) == len(field.value):
        return replace(span, start=field.start, end=field.end)
    return span


def _full_key(field: Field) -> str:
    key, holder = key_of(field)
    key = singular(key) if isinstance(field.name, int) else key
    if key in ("coordinate", "coord", "location", "loc", "position", "geo", "gps", "latlng") and field.kind == "number":
        return "latitude"
    if holder is None:
        return key
    if key == "name" and holder.members.get("role") == "user":
        return "full_name" if " " in field.value else "username"
    above = [singular(word) for word in words_of(next(keys_above(holder), ("", None))[0])]
    if not above or key not in ("name", "id", "number", "value"):
        return key
    return (
        "full_name" if key == "name" and above[-1] in PEOPLE else "_".join(above if key == "value" else [*above, key])
    )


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
