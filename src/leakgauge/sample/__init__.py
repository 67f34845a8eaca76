"""Forty support records about invented people. A model wrote the texts, and the gold spans are model-labelled.

The column `rules_output` and the file predictions.jsonl stand in for another tool's output. They are the anonymized
texts and the entities, unedited, of one `leakgauge run sample --detector rules`.
"""

from pathlib import Path

SAMPLE = Path(__file__).with_name("tickets.jsonl")
_BY_NAME = {"sample": SAMPLE, "sample-predictions": SAMPLE.with_name("predictions.jsonl")}


def resolve_input(given: str | Path) -> Path:
    """The words `sample` and `sample-predictions` name the bundled files, unless a file or folder has that name."""
    return Path(given) if Path(given).exists() else _BY_NAME.get(str(given), Path(given))


def is_sample(given: str) -> bool:
    return given.strip() in ("sample", str(SAMPLE)) and resolve_input(given.strip()) == SAMPLE
