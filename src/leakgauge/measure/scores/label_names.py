"""Hides the labels that may be values, alike in the gold and in the predictions."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from leakgauge.errors import InputError
from leakgauge.formats.gold.label_evidence import LabelUse, judge_labels, label_key
from leakgauge.formats.gold.labels import MOST_NUMBERED, NumberedNames, hidden_label_warnings
from leakgauge.model.document import GoldSpan
from leakgauge.model.outcomes import Outcome
from leakgauge.model.spans import Span


def hide_doubtful_labels(outcomes: Sequence[Outcome], declared: frozenset[str]) -> tuple[list[Outcome], list[str]]:
    """The outcomes with names that may be shown, and warnings.

    The gold alone decides on its labels: a value that both files have in the label's place would seem to recur.
    """
    gold = [use for one in outcomes for use in _uses(one.document.gold or (), one.document.text)]
    predicted = [use for one in outcomes for use in _uses(one.entities, one.document.text)]
    in_gold = {label_key(use.label) for use in gold}
    shown = judge_labels(gold, declared).shown | (judge_labels(predicted, declared).shown - in_gold)
    if len(in_gold - shown) > MOST_NUMBERED:  # labels of the gold that shared a name would match each other
        raise InputError(
            f"The gold has over {MOST_NUMBERED} different labels that may be values. "
            "Check the order of each span's fields, or name your own labels in label_aliases."
        )
    numbered = NumberedNames(shown)
    hidden = [use.label for use in (*gold, *predicted) if label_key(use.label) not in shown]
    names = {label: numbered.name(label) for label in hidden}
    return [_renamed(one, names) for one in outcomes] if names else list(outcomes), hidden_label_warnings(len(hidden))


def _uses(spans: Iterable[GoldSpan | Span], text: str) -> Iterator[LabelUse]:
    return (LabelUse(span.label, text[span.start : span.end], text) for span in spans)


def _renamed(outcome: Outcome, names: dict[str, str]) -> Outcome:
    gold = tuple(replace(span, label=names.get(span.label, span.label)) for span in outcome.document.gold or ())
    entities = tuple(replace(span, label=names.get(span.label, span.label)) for span in outcome.entities)
    return replace(outcome, document=replace(outcome.document, gold=gold), entities=entities)
