"""Forty support records about invented people. A model wrote the texts, and the gold spans are model-labelled."""

from pathlib import Path

SAMPLE = Path(__file__).with_name("tickets.jsonl")
