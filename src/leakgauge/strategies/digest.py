"""An HMAC of the value. Case, Unicode form and spacing do not count, nor does the label: detectors waver on it."""

import hmac
from collections.abc import Sequence

from leakgauge.config.strategies import Hash
from leakgauge.io.key import derive_key
from leakgauge.strategies.mentions import Mention, RecordContext
from leakgauge.text.normalization import fold


def replace(settings: Hash, mentions: Sequence[Mention], context: RecordContext) -> list[str]:
    key = derive_key(context.key, "hash")

    def digest(value: str) -> str:
        return hmac.digest(key, fold(value).encode(errors="surrogatepass"), "sha256").hex()[: settings.length]

    return [mention.fill(settings.template, digest=digest(mention.value)) for mention in mentions]
