"""The rewrite step: an LLM writes each draft anew, and gets back what still leaks."""

import re
from collections.abc import Callable, Container, Sequence
from dataclasses import replace
from functools import partial

from leakgauge.anonymize.strategies import Rewrite
from leakgauge.llm.chat import BYTES_PER_TOKEN, Chat, split
from leakgauge.llm.errors import RequestError
from leakgauge.llm.question import STRING, Answer, Question, Text, about_the_data, as_data, object_of, paragraphs
from leakgauge.model.document import Anonymized, Document, Edit, apply_edits
from leakgauge.model.json_body import read_body
from leakgauge.model.labels import root
from leakgauge.model.outcomes import Candidate, Coverage, Finding, Outcome
from leakgauge.model.policies import POLICIES
from leakgauge.model.spans import SpanIndex
from leakgauge.text.fields.roles import Role, is_call_id, role_of
from leakgauge.text.name_words import NOT_NAME_PARTS
from leakgauge.text.normalization import fold, words

_TASK = (
    "Rewrite the record so that nobody in it can be identified, and so that it stays as useful as it can. "
    "Keep its language. Direct identifiers have already been replaced by stand-ins: keep those as they are, and never "
    "guess what they stand for. Take out or generalize any personal data that is left. Add no facts."
)
_STRICT = (
    "Indirect identifiers count too: generalize a job, a rare trait, a relationship, an event or any other detail "
    "from which someone could be singled out."
)
_FORMAT = 'Answer with JSON alone: {"rewritten_text": "..."}.'


class _Rewritten(Answer):
    rewritten_text: Text


def _reject_blank(answer: _Rewritten) -> None:
    if not any(map(str.isalnum, answer.rewritten_text)):
        raise RequestError("the rewrite is empty")


class Rewriter:
    def __init__(self, chat: Chat, strategy: Rewrite, data_summary: str | None, *, strict: bool, policy: str) -> None:
        self._chat = chat
        self._instructions = paragraphs(
            _TASK,
            _STRICT if strict else None,
            POLICIES[policy].rewriting_rules,
            about_the_data(data_summary),
            strategy.protect and f"Protect: {strategy.protect}",
            strategy.preserve and f"Preserve: {strategy.preserve}",
            _FORMAT,
        )
        # A piece comes back about as long as it went, and a repair's list of leaks needs room too.
        reply_bytes = int(chat.model.reply_tokens * BYTES_PER_TOKEN)
        self._piece_size = min(chat.room_for_data(self._instructions) * 2 // 3, reply_bytes)

    def rewrite(self, draft: str) -> str:
        return self._rewrite_in_pieces(draft, (), 0)

    def repair(self, text: str, leaks: Sequence[Finding], attempt: int) -> str:
        return self._rewrite_in_pieces(text, leaks, attempt)

    def _rewrite_in_pieces(self, text: str, leaks: Sequence[Finding], attempt: int) -> str:
        def rewrite_piece(piece: str) -> str:
            folded = fold(piece)
            remaining = [leak.value for leak in leaks if fold(leak.value) in folded]
            if not any(map(str.isalnum, piece)) or (leaks and not remaining):
                return piece
            data = as_data("record", piece)
            if remaining:
                # The attempt's number keeps a repair that changed nothing from being answered from the cache.
                request = f"Repair {attempt}: these values still stand in the record. Take out or generalize each."
                data = paragraphs(data, request, as_data("leaks", "\n".join(remaining)))
            question = Question(self._instructions, data, _Rewritten, object_of(rewritten_text=STRING), _reject_blank)
            return self._chat.ask(question).rewritten_text.strip() + piece[len(piece.rstrip()) :]

        return "".join(self._chat.for_each_piece(split(text, self._piece_size), rewrite_piece))


_FEWEST_WORDS = 4


def typed_fields(document: Document) -> set[int]:
    """Their numbers. A pseudonym that was reworded would no longer join."""
    places = SpanIndex(document.body.from_source(one.span) for one in document.typed)
    return {number for number, field in enumerate(document.body.fields) if places.touching(field.span)}


def rewrite_strings(text: str, rewrite: Callable[[str], str], fixed: Container[int], *, only_prose: bool) -> str:
    """Keys and numbers stay as the draft has them. Asked to rewrite a single value, an LLM would make up a sentence.

    So do the fields whose numbers are in `fixed`.
    """
    body = read_body(text)
    edits = []
    for field in (field for number, field in enumerate(body.fields) if number not in fixed):
        is_data = field.kind == "string" and role_of(field) in (Role.DATA, Role.DESCRIPTION) and not is_call_id(field)
        is_prose = role_of(field) is Role.DATA and (
            len(field.value.split()) >= _FEWEST_WORDS or sum(not one.isascii() for one in words(field.value)) >= 8
        )
        if is_data and (is_prose or not only_prose) and (new := rewrite(field.value)) != field.value:
            place = body.to_source(field.span)
            edits.append(Edit(place.start, place.end, "", body.write(field, new)))
    return apply_edits(text, edits)


_NAME_WORD = re.compile(r"[^\W\d_]{3,}")


FindLeaks = Callable[[Outcome, str], Coverage]
"""The filter that will measure the rewrite. It takes the outcome and the new text."""


def rewrite(outcome: Outcome, rewriter: Rewriter, find_leaks: FindLeaks, max_repairs: int) -> Anonymized:
    outcome, fixed = _with_name_parts(outcome), typed_fields(outcome.document)

    def change(text: str, ask: Callable[[str], str], *, only_prose: bool) -> str:
        is_structured = outcome.document.body.is_structured
        return rewrite_strings(text, ask, fixed, only_prose=only_prose) if is_structured else ask(text)

    text, repairs = change(outcome.anonymized_text or "", rewriter.rewrite, only_prose=True), 0
    while (leaks := find_leaks(outcome, text).leaks) and repairs < max_repairs:
        repairs += 1
        text = change(text, partial(rewriter.repair, leaks=leaks, attempt=repairs), only_prose=False)
    review = bool(leaks) or outcome.candidates is None  # a rewrite that no judge checked is not known to be safe
    return Anonymized(text, cells=outcome.cells, rewritten=True, needs_human_review=review, repairs=repairs)


def _with_name_parts(outcome: Outcome) -> Outcome:
    """Coverage asks whether "Nora Vance" still stands. A text that says "Ms Vance" is not fit to share either."""
    if not (judgement := outcome.judgement):
        return outcome
    parts = [
        Candidate(word, name.label, "It is part of a name.")
        for name in judgement.candidates
        if root(name.label) == "person"
        for word in _NAME_WORD.findall(name.value)
        if word.lower() not in NOT_NAME_PARTS
    ]
    return outcome.with_result(replace(judgement, candidates=(*judgement.candidates, *parts)))
