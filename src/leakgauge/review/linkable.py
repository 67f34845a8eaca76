"""`private/linkage.jsonl`: the people whom the attack picked out, and the words that a review may mask."""

from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path

from pydantic import Field

from leakgauge.errors import InputError
from leakgauge.formats.values import json_line
from leakgauge.measure.linkage.step import AtRisk
from leakgauge.review.decisions import MaskedWords, Stored
from leakgauge.review.folder import ReviewedRun

LINKAGE = "linkage.jsonl"


class _Line(Stored):
    words: list[str] = Field(repr=False)


def write_at_risk(private: Path, people: Sequence[AtRisk]) -> None:
    if people:
        lines = (json_line(asdict(one)) for one in people)
        (private / LINKAGE).write_text("".join(lines), encoding="utf-8", newline="\n")


def mask_linkable_words(run: ReviewedRun) -> int:
    """Make a correction of each word that the file holds now, since its owner may have struck some out."""
    path = run.records.with_name(LINKAGE)
    with run.locked():
        try:
            lines = filter(str.strip, path.read_text(encoding="utf-8-sig").split("\n"))
            words = sorted({word for line in lines for word in _Line.model_validate_json(line).words})
        except FileNotFoundError:
            raise InputError(f"There is no {path}. A run writes it only if the attack picks someone out.") from None
        except ValueError:
            raise InputError(f'Each line of {path} must be a JSON object in UTF-8, with a list of "words".') from None
        run.log.append(MaskedWords(words=tuple(words)))
    return len(words)
