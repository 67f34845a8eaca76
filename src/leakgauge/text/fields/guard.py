"""Keeps detections off JSON's syntax and the words of its format, unless they show personal data there."""

import re
from collections.abc import Iterable, Iterator

from leakgauge.model.body import Body, Field
from leakgauge.model.labels import LABELS, is_direct, root
from leakgauge.model.spans import Span
from leakgauge.text.fields.roles import Role, role_of
from leakgauge.text.fields.words import MODEL_FAMILIES, holds_a_name, is_common, words_of
from leakgauge.text.patterns import CERTAIN

_NOT_A_WORD = re.compile(r"\d\D?\d\D?\d|\d \w+ \w|@|://")


class FormatGuard:
    """Spans are in the decoded text."""

    def __init__(self, body: Body) -> None:
        self.body = body
        self._roles: dict[Field, Role] = {}

    def role(self, field: Field) -> Role:
        if field not in self._roles:
            self._roles[field] = role_of(field)
        return self._roles[field]

    def admit(self, spans: Iterable[Span], *, found_elsewhere: bool = False) -> Iterator[Span]:
        """The parts that count. A value that is personal elsewhere in the record needs less evidence."""
        for span in spans:
            for field, part in self.body.parts(span):
                is_cut = (part.start, part.end) != (span.start, span.end)
                if is_cut and not any(map(str.isalnum, self.body.text[part.start : part.end])):
                    continue
                if self._admits(field, part, found_elsewhere=found_elsewhere):
                    yield part

    def _admits(self, field: Field, span: Span, *, found_elsewhere: bool) -> bool:
        role, label = self.role(field), span.label
        if role in (Role.DATA, Role.KEYWORD):
            return role is Role.DATA
        value = self.body.text[span.start : span.end]
        if is_common(value) or (role is Role.MODEL and value.lower() in MODEL_FAMILIES):
            return False
        if role is Role.DESCRIPTION:
            is_a_value = _NOT_A_WORD.search(value) or found_elsewhere or _is_a_name(span, value)
            return (is_direct(label) or label == "date_of_birth") and bool(is_a_value)
        if found_elsewhere:
            return is_direct(label)
        if role is Role.MEASURE:
            return label not in LABELS  # a fact that the policy hides, such as a fever
        if root(label) == "person" and span.score >= CERTAIN and role is Role.NAME:
            return True
        # A model takes most names in code for logins, so a list of names has to agree.
        words = words_of(_whole_words(field.value) if role is Role.ID else field.value)
        return holds_a_name([word for word in words if role is not Role.MODEL or word not in MODEL_FAMILIES])


def _is_a_name(span: Span, value: str) -> bool:
    return (root(span.label) == "person" and span.score >= CERTAIN and value.istitle()) or holds_a_name(words_of(value))


def _whole_words(code: str) -> str:
    """Random letters spell a short name now and then."""
    return " ".join(part for part in code.replace("-", "_").split("_") if _is_words(part))


def _is_words(part: str) -> bool:
    return part.isalpha() and all(len(word) > 2 for word in words_of(part)) and len(part) < 20
