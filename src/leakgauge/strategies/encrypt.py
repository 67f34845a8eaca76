"""A token that the key turns back into the value."""

from collections.abc import Sequence

from leakgauge.config.strategies import Encrypt
from leakgauge.strategies.mentions import Mention, RecordContext
from leakgauge.strategies.tokens import TokenCipher


def replace(settings: Encrypt, mentions: Sequence[Mention], context: RecordContext) -> list[str]:
    cipher = TokenCipher(context.key)
    return [cipher.seal(mention.label, mention.value) for mention in mentions]
