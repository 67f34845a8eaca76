"""Keeps detections off JSON's syntax and the words of its format, unless they show personal data there."""

from collections.abc import Iterable, Iterator

from leakgauge.core.labels import LABELS, is_direct, root
from leakgauge.core.records import Span
from leakgauge.text.json_text.document import JsonText, Leaf
from leakgauge.text.json_text.roles import Role, role_of
from leakgauge.text.json_text.words import holds_a_given_name, is_common
from leakgauge.text.patterns import CERTAIN

_MIN_SCORE_IN_DESCRIPTION = 0.5


class FormatGuard:
    """Spans are in the decoded text."""

    def __init__(self, document: JsonText) -> None:
        self.document = document
        self._roles: dict[Leaf, Role] = {}

    def role(self, leaf: Leaf) -> Role:
        if leaf not in self._roles:
            self._roles[leaf] = role_of(leaf)
        return self._roles[leaf]

    def admit(self, spans: Iterable[Span], *, found_elsewhere: bool = False) -> Iterator[Span]:
        """The parts that count. A value that is personal elsewhere in the record needs less evidence."""
        for span in spans:
            for leaf, part in self.document.parts(span):
                is_cut = (part.start, part.end) != (span.start, span.end)
                if is_cut and not any(map(str.isalnum, self.document.decoded[part.start : part.end])):
                    continue
                if self._admits(leaf, part, found_elsewhere=found_elsewhere):
                    yield part

    def _admits(self, leaf: Leaf, span: Span, *, found_elsewhere: bool) -> bool:
        role, label = self.role(leaf), span.label
        if role in (Role.DATA, Role.KEYWORD):
            return role is Role.DATA
        value = self.document.decoded[span.start : span.end]
        if is_common(value):
            return False
        if role is Role.DESCRIPTION:
            return (is_direct(label) or label == "date_of_birth") and span.score >= _MIN_SCORE_IN_DESCRIPTION
        if found_elsewhere:
            return is_direct(label)
        if role is Role.MEASURE:
            return label not in LABELS  # a fact that the policy hides, such as a fever
        if root(label) == "person" and span.score >= CERTAIN and role is Role.NAME:
            return True
        # A model takes most names in code for logins, so a list of given names has to agree.
        return holds_a_given_name(leaf.value if role is Role.NAME else _whole_words(leaf.value))


def _whole_words(code: str) -> str:
    """Random letters spell a short name now and then."""
    return " ".join(part for part in code.replace("-", "_").split("_") if part.isalpha() and len(part) < 20)
