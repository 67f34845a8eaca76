"""The value, marked with its label."""

from collections.abc import Sequence

from leakgauge.anonymize.mentions import Mention, RecordContext
from leakgauge.config.strategies import Annotate


def replace(settings: Annotate, mentions: Sequence[Mention], context: RecordContext) -> list[str]:
    return [mention.fill(settings.template, value=mention.value) for mention in mentions]
