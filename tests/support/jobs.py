"""Inputs for a run, and its results."""

import json

import yaml


def write_records(path, texts):
    lines = [
        text if isinstance(text, dict) else {"id": f"r{number}", "text": text} for number, text in enumerate(texts)
    ]
    path.write_text("".join(json.dumps(line) + "\n" for line in lines))
    return path


def write_settings(path, **settings):
    path.write_text(yaml.safe_dump({"detector": "rules", **settings}))
    return path


def read_lines(path):
    return [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]


def records_of(out):
    return read_lines(out / "private" / "records.jsonl")


def metrics_of(out):
    return json.loads((out / "metrics.json").read_text())


def computed(out):
    """The steps that computed a batch, and did not take all from the cache."""
    return {step for step, batches in metrics_of(out)["batches"].items() if batches["computed"]}
