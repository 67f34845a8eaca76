"""Gold files named on the command line, read and scored by leakgauge itself."""

import json
import sys
import tempfile
from pathlib import Path
from statistics import fmean

from leakgauge import LeakgaugeError, score_files
from leakgauge.formats.labelled import read_gold
from leakgauge.model.labels import canonical, resolve
from leakgauge.sample import resolve_input

GOLD_HELP = "a file or folder in any gold format; PATH=LABEL counts only that label, for gold that leaves others out"


class GoldSet:
    def __init__(self, argument):
        path, _, self.only = (argument, "", "") if Path(argument).exists() else argument.partition("=")
        self.path = resolve_input(path)
        self.name = self.path.stem
        try:
            records = read_gold(self.path)
        except LeakgaugeError as error:
            sys.exit(str(error))
        if any(record.error or record.gold is None for record in records):
            sys.exit(f"Every record of {path} must be readable and have gold spans.")
        self.texts = [record.text for record in records]
        self._harmless = [[span for span in record.gold if not span.needs_masking] for record in records]

    def damage(self, found):
        """The shares of the characters masked, of the records changed, and of the harmless gold spans left whole."""
        masks = [letters(text, spans) for text, spans in zip(self.texts, found, strict=True)]
        spared = [
            masked.isdisjoint(range(span.start, span.end))
            for masked, spans in zip(masks, self._harmless, strict=True)
            for span in spans
        ]
        characters = sum(sum(map(str.isalnum, text)) for text in self.texts)
        figures = (sum(map(len, masks)) / characters, fmean(map(bool, masks)), fmean(spared) if spared else None)
        return " / ".join(map(share, figures))

    def quality(self, found):
        """`hidden` and `precision`, as a table's cell."""
        with tempfile.TemporaryDirectory() as folder:
            predicted = write_spans(Path(folder, "predicted.jsonl"), found)
            declared = {self.only: self.only} if self.only and not resolve(self.only) else None
            scores = score_files(self.path, predicted, label_aliases=declared)
        if not self.only:
            return f"{share(scores['hidden'])} / {share(scores['precision'])}"
        label = self.only if self.only in scores["hidden_by_label"] else canonical(self.only)
        if label not in scores["hidden_by_label"]:
            sys.exit(f"{self.name} has no label {self.only}, only {', '.join(scores['hidden_by_label'])}.")
        return share(scores["hidden_by_label"][label]["hidden"])


def letters(text, spans):
    return {index for start, end, _ in spans for index in range(start, end) if text[index].isalnum()}


def write_spans(path, found):
    """`found` holds the start, end and label of each span of each record. Lines without ids pair up in order."""
    lines = ({"spans": [dict(zip(("start", "end", "label"), span, strict=True)) for span in one]} for one in found)
    path.write_text("".join(json.dumps(line) + "\n" for line in lines), encoding="utf-8")
    return path


def share(figure):
    return "null" if figure is None else f"{figure:.3f}"


def print_row(*cells):
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def print_head(*cells):
    print()
    print_row(*cells)
    print("|" + "---|" * len(cells))
