"""One mask character for each of the value's."""

from collections.abc import Sequence

from leakgauge.config.strategies import Mask
from leakgauge.strategies.mentions import Mention, RecordContext


def replace(settings: Mask, mentions: Sequence[Mention], context: RecordContext) -> list[str]:
    return [_mask(settings, mention.value) for mention in mentions]


def _mask(settings: Mask, value: str) -> str:
    positions = [index for index, character in enumerate(value) if character.isalnum()]
    kept = min(settings.keep_last, len(positions) // 2)
    cut = positions[-kept] if kept else len(value)
    masked = (
        character
        if settings.keep_separators and (character.isspace() or character in "-./:()@")
        else settings.character
        for character in value[:cut]
    )
    return "".join(masked) + value[cut:]
