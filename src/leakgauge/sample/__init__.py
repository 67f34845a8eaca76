"""Forty support records about invented people. A model wrote the texts, and the gold spans are model-labelled."""

from pathlib import Path

SAMPLE = Path(__file__).with_name("tickets.jsonl")


def resolve_input(given: str | Path) -> Path:
    """The word `sample` names the bundled sample, unless a file or folder has that name."""
    return SAMPLE if str(given) == "sample" and not Path(given).exists() else Path(given)
