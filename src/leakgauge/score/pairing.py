"""Put each gold record together with its predictions, whichever formats the two files have."""

import re
from collections import defaultdict, deque
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import accumulate
from pathlib import Path

from leakgauge.config.input import InputSettings
from leakgauge.errors import InputError
from leakgauge.load import read_gold, read_spans
from leakgauge.load.conll import Sentence, is_conll, read_sentences
from leakgauge.outcomes import Outcome
from leakgauge.records import Record, Span
from leakgauge.score import tags

_Places = list[tuple[int, int]]


@dataclass
class Pairing:
    outcomes: list[Outcome] = field(default_factory=list)
    ill_formed_tags: int = 0
    warnings: list[str] = field(default_factory=list)

    def add(self, record: Record, spans: Sequence[Span] | None) -> None:
        """Without spans the record counts as failed, and all its gold as missed."""
        output = None if spans is None else ""
        self.outcomes.append(Outcome(record, tuple(sorted(spans or ())), anonymized_text=output))

    def warn_of(self, what: str, places: Sequence[int], unit: str = "row") -> None:
        if places:
            self.warnings.append(f"{what}: {len(places)}, first in {unit} {places[0]}.")


def pair_files(gold: Path, predicted: Path, settings: InputSettings, lenient: bool) -> Pairing:
    records = read_gold(gold, settings)
    if broken := next((record for record in records if record.error), None):
        raise InputError(f"Row {broken.row} of {gold} cannot be read: {str(broken.error).rstrip('.')}.")
    if all(record.gold is None for record in records):
        raise InputError(f"{gold} has no gold spans in a format that leakgauge knows.")
    if is_conll(predicted):
        sentences = list(read_sentences(gold)) if is_conll(gold) else None
        pairing = _pair_in_order(records, sentences, list(read_sentences(predicted)), lenient)
    else:
        pairing = _pair_by_id(records, predicted, InputSettings(id_column=settings.id_column))
    pairing.warn_of("Records without gold, which are not scored", [one.row for one in records if one.gold is None])
    return pairing


def _pair_by_id(records: Sequence[Record], predicted: Path, settings: InputSettings) -> Pairing:
    """Records that share an id pair up in the order of their files."""
    waiting: dict[str, deque[tuple[int, Sequence[Span] | None]]] = defaultdict(deque)
    for row, (record_id, found) in enumerate(read_spans(predicted, settings), start=1):
        waiting[record_id].append((row, found))
    if not any(record.id in waiting for record in records):
        raise InputError(f"No id in {predicted} is in the gold. Without an id column, a record's id is its row number.")

    pairing, texts = Pairing(), _texts_by_row(predicted, settings)
    missing, reworded = [], []
    for record in records:
        row, spans = waiting[record.id].popleft() if waiting[record.id] else (0, None)
        if record.gold is None:
            continue
        if spans is None:
            missing.append(record.row)
        elif any(span.end > len(record.text) for span in spans):
            raise InputError(
                f"Row {row} of {predicted} has a span that ends past the gold's text. "
                "Check whether its offsets count UTF-16 units, bytes or other line ends."
            )
        elif texts.get(row, record.text) != record.text:
            reworded.append(record.row)
        pairing.add(record, spans)
    if len(missing) == len(pairing.outcomes):
        raise InputError(f"{predicted} has no readable spans for any gold record.")
    pairing.warn_of("Gold records without readable predictions, which count as wholly missed", missing)
    pairing.warn_of("Records whose text differs between the files, so that offsets may not agree", reworded)
    spare = sorted(row for rows in waiting.values() for row, _ in rows)
    pairing.warn_of("Predicted records that are not in the gold, and are not scored", spare)
    return pairing


def _texts_by_row(predicted: Path, settings: InputSettings) -> dict[int, str]:
    try:
        return {record.row: record.text for record in read_gold(predicted, settings) if record.text}
    except InputError:
        return {}  # predictions need not repeat the text


def _pair_in_order(
    records: Sequence[Record], gold: Sequence[Sentence] | None, predicted: Sequence[Sentence], lenient: bool
) -> Pairing:
    gold_scheme = tags.detect_scheme(one.tags for one in gold) if gold and _has_entities(records) else None
    scheme = tags.predicted_scheme((one.tags for one in predicted), gold_scheme)
    pairing, respelled = Pairing(), []
    for number, (record, sentence) in enumerate(zip(records, predicted, strict=False), start=1):
        places = _joined_places(gold[number - 1].tokens) if gold else _places_in(record.text, sentence.tokens)
        if len(places) != len(sentence.tokens):
            raise InputError(
                f"Sentence {number} has {len(places)} tokens in the gold, "
                f"but {len(sentence.tokens)} in the predictions (line {sentence.line})."
            )
        spellings = zip(places, sentence.tokens, strict=True)
        respelled += [number for (start, end), token in spellings if record.text[start:end] != token]
        if record.gold is not None:
            well_formed = tags.read_strictly(sentence.tags, scheme)
            pairing.ill_formed_tags += tags.count_ill_formed(sentence.tags, well_formed)
            entities = tags.read_leniently(sentence.tags) if lenient else well_formed
            pairing.add(record, [Span(places[start][0], places[end - 1][1], label) for start, end, label in entities])
    if len(records) != len(predicted):
        raise InputError(
            f"The gold has {len(records)} sentences and the predictions have {len(predicted)}, "
            f"so sentence {min(len(records), len(predicted)) + 1} has no counterpart."
        )
    pairing.warn_of("Tokens spelled differently in the two files", respelled, "sentence")
    if pairing.ill_formed_tags and not lenient:
        pairing.warnings.append(
            f"Predicted tags that are ill formed in {scheme}, and earn no credit: {pairing.ill_formed_tags}. "
            "--lenient reads them as conlleval does."
        )
    return pairing


def _has_entities(records: Sequence[Record]) -> bool:
    return any(record.gold for record in records)


def _joined_places(tokens: Sequence[str]) -> _Places:
    """A CoNLL sentence's text is its tokens, joined by spaces."""
    starts = accumulate((len(token) + 1 for token in tokens), initial=0)
    return [(start, start + len(token)) for start, token in zip(starts, tokens, strict=False)]


def _places_in(text: str, tokens: Sequence[str]) -> _Places:
    """Where the tokens stand in a gold text. If they do not spell it, the text's own words stand in."""
    places, position = [], 0
    for token in tokens:
        start = text.find(token, position)
        if start < 0 or text[position:start].strip():
            break
        position = start + len(token)
        places.append((start, position))
    if len(places) == len(tokens) and not text[position:].strip():
        return places
    return [word.span() for word in re.finditer(r"\S+", text)]
