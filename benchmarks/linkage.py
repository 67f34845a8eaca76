"""The linkage attack beside plain TF-IDF, on any gold set and the spans that a tool found in it."""

import argparse
import json
import math
import random
import re
from collections import Counter
from pathlib import Path

from gold_sets import GoldSet, print_head, print_row, share

from leakgauge import Anonymizer, AnonymizerConfig
from leakgauge.measure.linkage.step import link_people
from leakgauge.model.document import Anonymized, Document, Edit, apply_edits
from leakgauge.model.outcomes import Outcome
from leakgauge.model.spans import Span, resolve_overlaps


def plain_rate(known, targets):
    """Written apart from the product's, as scikit-learn defines it with `sublinear_tf`."""
    counts = [Counter(re.findall(r"\w\w+", text.lower())) for text in (*known, *targets)]
    texts = Counter(word for one in counts for word in one)
    idf = {word: 1 + math.log((1 + len(counts)) / (1 + count)) for word, count in texts.items()}
    vectors = [{word: (1 + math.log(count)) * idf[word] for word, count in one.items()} for one in counts]
    norms = [math.hypot(*one.values()) or 1 for one in vectors]

    def guess(target):
        return max(range(len(known)), key=lambda n: sum(w * target.get(k, 0) for k, w in vectors[n].items()) / norms[n])

    return sum(guess(target) == number for number, target in enumerate(vectors[len(known) :])) / len(known)


def redacted(text, spans, start=0):
    edits = [Edit(max(one.start - start, 0), one.end - start, "", "[REDACTED]") for one in spans if one.end > start]
    return apply_edits(text[start:], edits)


def attacked(originals, outputs):
    pairs = enumerate(zip(originals, outputs, strict=True), 1)
    return link_people(
        Outcome(Document(n, n, "", text), anonymized=Anonymized(out)) for n, (text, out) in pairs
    ).linkage


def spans_in(gold, folder):
    if folder is None:
        return [one.entities for one in Anonymizer(AnonymizerConfig(policy="strict")).run(gold.texts).outcomes]
    lines = map(json.loads, (folder / f"{gold.name}.jsonl").read_text().splitlines())
    return [resolve_overlaps(Span(one["start"], one["end"], "") for one in line["spans"]) for line in lines]


def shuffles_that_hold_chance(firsts, seconds, times):
    held = 0
    for seed in range(times):
        # Halves of one length, so that the cut falls between the two people.
        pairs = zip(firsts, random.Random(seed).sample(seconds, len(seconds)), strict=True)
        words = [list(zip(*(re.findall(r"\w+", half) for half in pair), strict=False)) for pair in pairs]
        texts = [" ".join(word for half in zip(*one, strict=True) for word in half) for one in words]
        linkage = attacked(texts, texts)
        held += linkage.interval[0] <= linkage.chance <= linkage.interval[1]
    return f"{held} of {times}"


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("gold", nargs="+", type=GoldSet)
    parser.add_argument("--audit", type=Path, help="a folder of NAME.jsonl with a tool's spans; by default, `strict`")
    parser.add_argument("--shuffles", type=int, default=20)
    given = parser.parse_args()
    print_head("Set", "People", "Before", "Plain", "After", "Plain", "Shuffles that hold chance")
    for gold in given.gold:
        found = list(zip(gold.texts, spans_in(gold, given.audit), strict=True))
        firsts = [text[: len(text) // 2] for text in gold.texts]
        seconds = [text[len(text) // 2 :] for text in gold.texts]
        ours = attacked(gold.texts, [redacted(*one) for one in found])
        after = plain_rate(firsts, [redacted(text, spans, len(text) // 2) for text, spans in found])
        rates = map(share, (ours.before, plain_rate(firsts, seconds), ours.rate, after))
        print_row(gold.name, ours.people, *rates, shuffles_that_hold_chance(firsts, seconds, given.shuffles))
