"""Ask for a rewrite, and for a repair of one that leaks."""

from collections.abc import Sequence

from leakgauge.anonymize.strategies import Rewrite
from leakgauge.llm.chat import BYTES_PER_TOKEN, Chat, split
from leakgauge.llm.errors import RequestError
from leakgauge.llm.question import STRING, Answer, Question, Text, about_the_data, as_data, object_of, paragraphs
from leakgauge.model.outcomes import Finding
from leakgauge.model.policies import POLICIES
from leakgauge.text.normalization import fold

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
