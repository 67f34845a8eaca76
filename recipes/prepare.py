"""Writes the gold files that the recipes name, from the text and the labels in this folder."""

import argparse
import gzip
import json
import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from pathlib import Path

HERE = Path(__file__).parent
MARK = re.compile(r"«([^«»\n]+?)\|([a-z_]+)»")

Gold = tuple[str, list[tuple[int, int, str]]]
"""A text, and the start, end and label of each span."""


def read_marked(record: str) -> Gold:
    text, spans, done = "", [], 0
    for mark in MARK.finditer(record):
        text += record[done : mark.start()] + mark[1]
        spans.append((len(text) - len(mark[1]), len(text), mark[2]))
        done = mark.end()
    return text + record[done:], spans


def written(model: str) -> Iterator[tuple[str, Gold]]:
    for path in sorted((HERE / "text" / model).glob("*.txt")):
        kinds = ("biographies", "posts") if model == "calibration" else ("hard", "clinical", "names")
        corpus = next((kind for kind in kinds if kind in path.stem), "written")
        records = (one.strip("\n") for one in re.split(r"(?m)^%%$", path.read_text(encoding="utf-8")))
        yield from ((corpus, read_marked(record)) for record in records if record)


def labelled(model: str, shared: Path) -> Iterator[tuple[str, Gold]]:
    for path in sorted((HERE / "labels" / model).glob("*.jsonl")):
        for line in map(json.loads, path.read_bytes().splitlines()):
            first, last = line["passage"]
            text = public_texts(shared, line["source"])[line["id"]][first:last]
            spans = [(start - first, end - first, label) for start, end, label in line["spans"]]
            yield "clinical" if line["source"] == "clinical" else "public", (text, spans)


@cache
def public_texts(shared: Path, source: str) -> dict[str, str]:
    with gzip.open(shared / "corpora" / "unlabelled" / f"{source}.jsonl.gz") as lines:
        return {record["id"]: record["text"] for record in map(json.loads, lines)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shared", type=Path, help="the folder that holds corpora/")
    parser.add_argument("--out", type=Path, default=HERE.parent / "out" / "gold")
    args = parser.parse_args()
    args.out.mkdir(parents=True, exist_ok=True)
    for model in ("detector", "judge", "calibration"):
        corpora = defaultdict(list)
        for corpus, (text, spans) in (*written(model), *labelled(model, args.shared)):
            gold = [{"start": start, "end": end, "label": label} for start, end, label in spans]
            corpora[corpus].append(json.dumps({"id": str(len(corpora[corpus])), "text": text, "spans": gold}) + "\n")
        for corpus, lines in corpora.items():
            (args.out / f"{model}_{corpus}.jsonl").write_text("".join(lines), encoding="utf-8")
            print(f"{model}_{corpus}.jsonl: {len(lines)} records")


if __name__ == "__main__":
    main()
