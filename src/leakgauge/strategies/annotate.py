"""The value, marked with its label."""

from collections.abc import Sequence

from leakgauge.config.strategies import Annotate
from leakgauge.strategies.mentions import Mention, RecordContext


def replace(settings: Annotate, mentions: Sequence[Mention], context: RecordContext) -> list[str]:
    return [mention.fill(settings.template, value=mention.value) for mention in mentions]
