"""What to mask in one turn: what the detector found and what earlier turns did, but none of their stand-ins."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import filterfalse, pairwise

from leakgauge.anonymize.conversation.forms import Place
from leakgauge.anonymize.conversation.memory import Memory
from leakgauge.anonymize.conversation.passages import Passage, find_passages
from leakgauge.detect.allow import AllowList
from leakgauge.detect.corrections.boundaries import parts_outside
from leakgauge.detect.mentions import mentions_at, values_of
from leakgauge.detect.structure import Structure
from leakgauge.model.body import Body
from leakgauge.model.spans import Span, SpanIndex, resolve_overlaps
from leakgauge.text.languages import ALL_LANGUAGES
from leakgauge.text.name_words import SAFE_TITLES, common_words
from leakgauge.text.view import NormalizedView

_WORD = re.compile(r"[^\W_]+")
_TWO_WORDS = re.compile(r"[^\W\d_]+ [^\W\d_]+")
_BESIDE_A_NAME = SAFE_TITLES | ALL_LANGUAGES.not_names
_JOINED = re.compile(r"\w[-.@/:+_]\w")
_SENTENCE_END = re.compile(r'(?:\A|[.!?] |[\n"])\Z')
_AFTER_A_VERB = re.compile(r" (?:I|you|we|he|she|they|it|there|the|this|that|an?|my|your|our|me|us|them)\b")


class Turn:
    """Its spans count in the body's text."""

    def __init__(self, body: Body, memory: Memory) -> None:
        self._text, self._memory = body.text, memory
        self._view = NormalizedView(body.text)
        own = _places_of(memory.state.masked, body)
        self._own, self._known = SpanIndex(own), SpanIndex(own + _places_of(memory.state.replies, body))
        self._settle_stand_ins(memory.forms.find(body.text))

    def _settle_stand_ins(self, places: Iterable[Place]) -> None:
        self._places = {place.start: place for place in places if self._is_stand_in(place)}
        self._stand_ins = SpanIndex(Span(place.start, place.end, "") for place in self._places.values())

    def _is_stand_in(self, place: Place) -> bool:
        """Outside the conversation's own texts, a surrogate counts as real if it may be, or has turned up as such."""
        if self._is_code(place) or self._known.holds(Span(place.start, place.end, "")):
            return True
        return not (place.may_be_real or self._memory.is_sought(self._text[place.start : place.end]))

    @property
    def real_text(self) -> str:
        ends = [0, *(place.end for place in self._places.values())]
        return " ".join(self._text[end:start] for end, start in zip(ends, [*self._places, None], strict=True))

    def spans(self, detected: Iterable[Span], allow: AllowList) -> list[Span]:
        view, memory = self._view, self._memory
        found = list(self._outside_stand_ins(filterfalse(self._own.holds, detected)))
        # However unsure the detector was, what has been hidden once is given away by a later mention.
        sure = (Span(one.start, one.end, one.label, max(one.score, 0.5)) for one in found)
        memory.seek(values_of(view, map(view.from_original, sure)))
        self._settle_stand_ins(self._places.values())
        mentions = mentions_at(view, memory.sought.find_in(view), list(map(view.from_original, found)))
        mentions = (one for one in mentions if not _opens_a_sentence_as_a_verb(view.text, one))
        again = allow.places(self._text, view).drop_from(Structure(view.text).cut_out_of(mentions))
        parts = list(self._outside_stand_ins(part for span in again for part in view.to_original_parts(span)))
        return resolve_overlaps([*found, *parts])

    def _outside_stand_ins(self, spans: Iterable[Span]) -> Iterator[Span]:
        for span in spans:
            if not (touched := self._stand_ins.touching(span)):
                yield span
            elif self._is_new_name(span, touched) or any(
                self._says_something(rest) for rest in parts_outside(self._text, span, touched)
            ):
                # John Smith is a new person, though Smith alone is a surrogate.
                whole = [one for one in touched if self._stands_alone(self._places[one.start])]
                rests = parts_outside(self._text, span, whole) if whole else [span]
                yield from filter(self._says_something, rests)

    def _is_new_name(self, span: Span, touched: Sequence[Span]) -> bool:
        """One surrogate's first name before another's surname."""
        return not self._known.holds(span) and any(
            _TWO_WORDS.fullmatch(self._text, one.start, other.end) for one, other in pairwise(touched)
        )

    def _says_something(self, span: Span) -> bool:
        """More than a title, a possessive or a link between two stand-ins."""
        return any(
            word != "s" and word.lower() not in _BESIDE_A_NAME and word not in ALL_LANGUAGES.stop_words
            for word in _WORD.findall(self._text, span.start, span.end)
        )

    def _is_code(self, place: Place) -> bool:
        return bool(place.stand_in and place.stand_in.kind == "code")

    def _stands_alone(self, place: Place) -> bool:
        """Whether it cannot be a piece of a real value."""
        written = self._text[place.start : place.end]
        if self._is_code(place) or (written[0] in "[<{" and written[-1] in "]>}"):
            return True
        edges = (self._text[max(place.start - 2, 0) : place.start + 1], self._text[place.end - 1 : place.end + 2])
        is_whole = place.stand_in and place.stand_in.kind == "surrogate" and not written.isalpha()
        return bool(is_whole) and not any(map(_JOINED.fullmatch, edges))


def _places_of(passages: set[Passage], body: Body) -> list[Span]:
    """In JSON, one may be a string's value, or a whole record."""
    in_source = body.clip(find_passages(passages, body.source)) if body.is_structured else []
    return [*find_passages(passages, body.text), *in_source]


def _opens_a_sentence_as_a_verb(text: str, mention: Span) -> bool:
    """As in "Will you" and "Mark the date", where the capital says nothing of a name."""
    return bool(
        _AFTER_A_VERB.match(text, mention.end)
        and _SENTENCE_END.search(text, max(mention.start - 2, 0), mention.start)
        and text[mention.start : mention.end].lower() in common_words()
    )
