"""Surrogates that an LLM makes up. It sees one value at a time, and never the record."""

import hmac
import re
from collections.abc import Iterable

from leakgauge.llm.chat import Chat
from leakgauge.llm.question import STRING, Answer, Question, Text, as_data, object_of, paragraphs
from leakgauge.storage.key import derive_key
from leakgauge.text.name_words import SAFE_TITLES

_NAME_WORD = re.compile(r"[^\W\d_]{2,}")
_TASK = (
    "Make up a realistic stand-in for a piece of personal data. Keep its type, format, language and rough length. "
    "It must differ from the original, and must not hint at it. Let the variation number steer your choice."
)


class _Surrogate(Answer):
    surrogate: Text


def propose_surrogates(
    chat: Chat, key: bytes, wanted: Iterable[tuple[str, str, str | None]]
) -> dict[tuple[str, str], str]:
    """For each label, value and instructions. A value always gives the same request, and so the cached answer."""
    secret = derive_key(key, "llm-surrogates")

    def ask(kind: str, value: str, instructions: str | None) -> str:
        variation = int.from_bytes(hmac.digest(secret, value.casefold().encode(), "sha256")[:2])
        prompt = paragraphs(_TASK, instructions, 'Answer with JSON alone: {"surrogate": "..."}.')
        data = f"Type: {kind}\nVariation: {variation}\n{as_data('value', value)}"
        return chat.ask(Question(prompt, data, _Surrogate, object_of(surrogate=STRING))).surrogate.strip()

    def propose(label: str, value: str, instructions: str | None) -> str:
        if label not in ("person", "first_name", "last_name"):
            return ask(label, value, instructions)

        # Word by word, so that "Vance" follows "Nora Vance".
        def rename(word: re.Match[str]) -> str:
            return (
                word[0] if word[0].lower() in SAFE_TITLES else ask("one word of a name", word[0].title(), instructions)
            )

        return _NAME_WORD.sub(rename, value)

    return {(label, value): propose(label, value, instructions) for label, value, instructions in dict.fromkeys(wanted)}
