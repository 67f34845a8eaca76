"""The label in place of the value."""

from collections.abc import Sequence

from leakgauge.config.strategies import Redact
from leakgauge.strategies.mentions import Mention, RecordContext


def replace(settings: Redact, mentions: Sequence[Mention], context: RecordContext) -> list[str]:
    return [mention.fill(settings.template) for mention in mentions]
