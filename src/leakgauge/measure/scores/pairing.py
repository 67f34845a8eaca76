"""Put each gold record together with its predictions, whichever formats the two files have."""

import re
from collections import defaultdict, deque
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from leakgauge.errors import InputError
from leakgauge.formats.conll import Sentence, is_conll, read_sentences
from leakgauge.formats.gold.labels import MOST_NUMBERED, OVERFLOW, LabelNames
from leakgauge.formats.labelled import Prediction, Predictions
from leakgauge.formats.settings import InputSettings
from leakgauge.formats.source import open_source
from leakgauge.measure.scores import tags
from leakgauge.model.document import Anonymized, Document
from leakgauge.model.outcomes import Detection, Outcome
from leakgauge.model.spans import Span
from leakgauge.model.tagging import read_leniently


@dataclass
class Pairing:
    outcomes: list[Outcome] = field(default_factory=list)
    ill_formed_tags: int = 0
    warnings: list[str] = field(default_factory=list)

    def add(self, document: Document, spans: Sequence[Span] | None) -> None:
        """Without spans the record counts as failed, and all its gold as missed."""
        output = None if spans is None else Anonymized("")
        self.outcomes.append(Outcome(document, Detection(tuple(sorted(spans or ()))), output))

    def warn_with_count(self, what: str, places: Sequence[int], unit: str = "row") -> None:
        if places:
            self.warnings.append(f"{what}: {len(places)}, first in {unit} {places[0]}.")


def pair_files(
    gold: Path, predicted: Path, settings: InputSettings, lenient: bool, own_labels: Sequence[str] = ()
) -> Pairing:
    source = open_source(gold, settings, labels=own_labels, is_gold_file=True)
    documents = list(source.records(strict_gold=True))
    if broken := next((document for document in documents if document.error), None):
        raise InputError(f"Row {broken.row} of {gold} cannot be read: {str(broken.error).rstrip('.')}.")
    if all(document.gold is None for document in documents):
        raise InputError(
            f"{gold} has no gold spans: every row is unlabelled, rejected or ignored. "
            "Spans in a format that leakgauge does not know leave a row unlabelled."
        )
    if any(span.label == OVERFLOW for document in documents for span in document.gold or ()):
        raise InputError(
            f"The gold has over {MOST_NUMBERED} different labels that may be values. "
            "Check the order of each span's fields, or name your own labels in label_aliases."
        )
    if is_conll(predicted):
        sentences = list(read_sentences(gold, settings.encoding)) if is_conll(gold, settings.encoding) else None
        pairing = _pair_in_order(documents, sentences, list(read_sentences(predicted)), source.labels, lenient)
    else:
        lines = Predictions(predicted, InputSettings(id_column=settings.id_column, text_column=settings.text_column))
        pairing = _pair_by_id(documents, list(lines), predicted, source.labels)
        pairing.warnings += lines.warnings()
    pairing.warn_with_count(
        "Records without gold, which are not scored", [one.row for one in documents if one.gold is None]
    )
    pairing.warnings += source.warnings()
    return pairing


def _pair_by_id(
    documents: Sequence[Document], predictions: Sequence[Prediction], predicted: Path, labels: LabelNames
) -> Pairing:
    """Records that share an id pair up in the order of their files."""
    waiting: dict[str, deque[Prediction]] = defaultdict(deque)
    for name, prediction in zip(_gold_ids(predictions, documents, predicted), predictions, strict=True):
        waiting[name].append(prediction)
    if not any(document.id in waiting for document in documents):
        raise InputError(f"No id in {predicted} is in the gold. Without an id column, a record's id is its row number.")

    pairing, missing, reworded = Pairing(), [], []
    for document in documents:
        found = waiting[document.id].popleft() if waiting[document.id] else Prediction(0, None)
        if document.gold is None:
            continue
        spans = found.spans_in(document.text, labels.name_predicted)
        if spans is None:
            missing.append(document.row)
        elif any(span.end > len(document.text) for span in spans):
            raise InputError(
                f"Row {found.row} of {predicted} has a span that ends past the gold's text. "
                "Check whether its offsets count UTF-16 units, bytes or other line ends."
            )
        elif found.text not in ("", document.text):
            reworded.append(document.row)
        pairing.add(document, spans)
    if len(missing) == len(pairing.outcomes):
        raise InputError(f"{predicted} has no readable spans for any gold record.")
    pairing.warn_with_count("Gold records without readable predictions, which count as wholly missed", missing)
    pairing.warn_with_count("Records whose text differs between the files, so that offsets may not agree", reworded)
    spare = sorted(one.row for left in waiting.values() for one in left)
    pairing.warn_with_count("Predicted records that are not in the gold, and are not scored", spare)
    return pairing


def _gold_ids(predictions: Sequence[Prediction], documents: Sequence[Document], predicted: Path) -> list[str]:
    """The gold id of each prediction. Ids that count from 0 are shifted when the gold has row numbers, from 1."""
    by_row = {document.row: document.id for document in documents}
    given = [str(one.row) if one.id is None else one.id for one in predictions]
    if all(name == str(row) for row, name in by_row.items()):
        counts_from_zero = set(given) == {str(row - 1) for row in by_row}
        return [str(int(name) + 1) for name in given] if counts_from_zero else given
    if any(one.id is not None for one in predictions):
        return given
    if len(predictions) != len(by_row):
        raise InputError(
            f"{predicted} has no ids, and {len(predictions)} rows where the gold has {len(by_row)}; "
            "give it a row for each, or name its ids with --id-column."
        )
    return [by_row[one.row] for one in predictions]


def _pair_in_order(
    documents: Sequence[Document],
    gold: Sequence[Sentence] | None,
    predicted: Sequence[Sentence],
    labels: LabelNames,
    lenient: bool,
) -> Pairing:
    gold_scheme = tags.detect_scheme(one.tags for one in gold) if gold and _has_entities(documents) else None
    scheme = tags.predicted_scheme((one.tags for one in predicted), gold_scheme)
    pairing, respelled = Pairing(), []
    for number, (document, sentence) in enumerate(zip(documents, predicted, strict=False), start=1):
        places = gold[number - 1].places if gold else _token_offsets(document.text, sentence.tokens)
        if len(places) != len(sentence.tokens):
            raise InputError(
                f"Sentence {number} has {len(places)} tokens in the gold, "
                f"but {len(sentence.tokens)} in the predictions (line {sentence.line})."
            )
        spellings = zip(places, sentence.tokens, strict=True)
        respelled += [number for (start, end), token in spellings if document.text[start:end] != token]
        if document.gold is not None:
            well_formed = tags.read_strictly(sentence.tags, scheme)
            pairing.ill_formed_tags += tags.count_ill_formed(sentence.tags, well_formed)
            entities = read_leniently(sentence.tags) if lenient else well_formed
            spans = [
                Span(places[start][0], places[end - 1][1], labels.name_predicted(label))
                for start, end, label in entities
            ]
            pairing.add(document, spans)
    if len(documents) != len(predicted):
        raise InputError(
            f"The gold has {len(documents)} sentences and the predictions have {len(predicted)}, "
            f"so sentence {min(len(documents), len(predicted)) + 1} has no counterpart."
        )
    pairing.warn_with_count("Tokens spelled differently in the two files", respelled, "sentence")
    if pairing.ill_formed_tags and not lenient:
        pairing.warnings.append(
            f"Predicted tags that are ill formed in {scheme}, and earn no credit: {pairing.ill_formed_tags}. "
            "--lenient reads them as conlleval does."
        )
    return pairing


def _has_entities(documents: Sequence[Document]) -> bool:
    return any(document.gold for document in documents)


def _token_offsets(text: str, tokens: Sequence[str]) -> list[tuple[int, int]]:
    """The tokens' offsets in a gold text. If the tokens do not match the text, the offsets of its words."""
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
