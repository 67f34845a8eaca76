"""The share of a run's text in each language."""

from leakgauge.measure.figures.figure import CountedRecord, Counts, Figure, totals_by_name
from leakgauge.model.metrics import LanguageShares
from leakgauge.text.languages.identify import count_characters, language_shares


def _count(record: CountedRecord) -> None:
    characters = count_characters(record.outcome.document.body.prose)
    record.totals.update({("language", code, ""): count for code, count in characters.items()})


def summarize_languages(counts: Counts) -> LanguageShares:
    return language_shares(totals_by_name(counts, "language"))


LANGUAGES = Figure[dict[str, float]](
    count=_count,
    pool=lambda counts: summarize_languages(counts).languages,
)
UNSUPPORTED_LANGUAGES = Figure[list[str]](pool=lambda counts: summarize_languages(counts).unsupported_languages)
