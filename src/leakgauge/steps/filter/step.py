"""The filter step."""

import re
from collections.abc import Callable, Iterator, Sequence

from leakgauge.config.run import AnonymizerConfig
from leakgauge.core.outcomes import Coverage, Outcome
from leakgauge.runtime.context import Context
from leakgauge.runtime.schemas.batch import Rows
from leakgauge.runtime.schemas.rows import coverage_rows
from leakgauge.runtime.step import Step, is_anonymized
from leakgauge.steps.filter import measure_coverage
from leakgauge.text.exemptions import scope_fingerprint
from leakgauge.text.normalization import fold

_PLACEHOLDER = re.compile(r"\[(?:REDACTED_)?(?P<label>[A-Z_]{1,40}?)(?:_\d{1,3})?\]")
_AGE_BAND = re.compile(r"\b(?:90\+|0-9\b|([1-8])0-\1[9]\b)")


def build_filter(settings: AnonymizerConfig) -> Callable[[Outcome, str | None], Coverage]:
    """The filter takes a record and, if it was rewritten, its new text. An allowed value is no leak."""
    allowed = {fold(value) for value in settings.allow}
    scope, generalizes = settings.scope, settings.generalizes

    def measure(outcome: Outcome, rewritten: str | None) -> Coverage:
        candidates = [one for one in outcome.candidates or () if not (allowed and fold(one.value) in allowed)]
        if rewritten is not None:
            rewritten = _without_placeholders(rewritten, outcome)
            rewritten = _AGE_BAND.sub("[]", rewritten) if generalizes else rewritten
        return measure_coverage(outcome.record.text, outcome.entities, candidates, settings.matching, rewritten, scope)

    return measure


def _without_placeholders(text: str, outcome: Outcome) -> str:
    """Otherwise the 2 of [PERSON_2] would match an age of 2."""
    labels = {span.label.upper() for span in outcome.entities}
    return _PLACEHOLDER.sub(lambda match: "[]" if match["label"] in labels else match[0], text)


def _fingerprint(context: Context) -> object:
    settings, corrections = context.settings, context.corrections.fingerprint()
    return [settings.matching, settings.allow, settings.generalizes, scope_fingerprint(settings.scope), corrections]


def _filter(context: Context, outcomes: Sequence[Outcome]) -> Iterator[Rows]:
    measure = build_filter(context.settings)
    for outcome in outcomes:
        coverage = measure(outcome, outcome.anonymized_text if outcome.rewritten else None)
        yield coverage_rows(outcome.record.key, context.corrections.unflag(outcome.record.text, coverage))


def _can_be_filtered(outcome: Outcome) -> bool:
    return is_anonymized(outcome) and outcome.candidates is not None


FILTER = Step("filter", ("coverage", "findings", "leaks"), _can_be_filtered, _fingerprint, _filter)
