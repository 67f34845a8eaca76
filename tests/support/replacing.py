"""Build a text from its pieces, and replace its spans."""

from leakgauge.anonymize.replacer import Replacer
from leakgauge.anonymize.restorer import Restorer
from leakgauge.anonymize.settings import StrategySettings
from leakgauge.model.spans import Span

KEY = bytes(range(32))
OTHER_KEY = bytes(range(1, 33))


def compose(*pieces):
    """A piece is plain text, or a label and a value."""
    text, spans = "", []
    for piece in pieces:
        if isinstance(piece, tuple):
            spans.append(Span(len(text), len(text) + len(piece[1]), piece[0]))
        text += piece[1] if isinstance(piece, tuple) else piece
    return text, spans


def anonymized(strategy, *pieces, key=KEY, proposals=None, **settings):
    return Replacer(StrategySettings(strategy=strategy, **settings), key).apply(*compose(*pieces), proposals)


def replacements(strategy, *mentions, **options):
    """What each label and value becomes when all stand in one record."""
    pieces = [piece for mention in mentions for piece in (mention, "\0")]
    return anonymized(strategy, *pieces, **options).split("\0")[:-1]


def restore_text(text, key):
    def fail(error):
        raise error

    return Restorer(key, fail).text(text)
