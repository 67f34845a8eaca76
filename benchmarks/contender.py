"""Times one detector in a process of its own: sets of texts on stdin, spans and costs on stdout."""

import json
import os
import re
import sys
import time
from pathlib import Path
from typing import NamedTuple

BATCH = 32


class Found(NamedTuple):
    start: int
    end: int
    label: str


def presidio_analyzer():
    os.environ["TLDEXTRACT_PUBLIC_SUFFIX_LIST_URLS"] = ""  # or it goes online
    from presidio_analyzer import AnalyzerEngine

    return AnalyzerEngine()


def presidio_one_by_one():
    engine = presidio_analyzer()
    return lambda texts: [engine.analyze(text, language="en") for text in texts]


def run_one_by_one():
    """All that `Anonymizer.run` does, replacing included."""
    from leakgauge import Anonymizer

    anonymizer = Anonymizer()
    return lambda texts: [anonymizer.run([text]).outcomes[0].entities for text in texts]


def presidio():
    analyzer = presidio_analyzer()
    from presidio_analyzer import BatchAnalyzerEngine

    engine = BatchAnalyzerEngine(analyzer)
    return lambda texts: engine.analyze_iterator(texts, language="en", batch_size=BATCH)


def privacy_filter():
    import torch
    from transformers import pipeline

    classify = pipeline("token-classification", "openai/privacy-filter", dtype=torch.float32, device="cpu")

    def spans_in(text):
        """Neighbouring tokens of one label are one span. The pipeline's own grouping knows no E- and S- tags."""
        spans = []
        for token in classify(text):
            label = token["entity"].partition("-")[2]
            is_continued = spans and (spans[-1].end, spans[-1].label) == (token["start"], label)
            spans.append(Found(spans.pop().start if is_continued else token["start"], token["end"], label))
        return spans

    return lambda texts: list(map(spans_in, texts))


def leakgauge(**settings):
    """The detector alone, like Presidio's analyzer."""
    from leakgauge.detect.detector import DetectionPipeline
    from leakgauge.detect.settings import DetectorSettings

    detector = DetectionPipeline(DetectorSettings(**settings))
    return lambda texts: [
        spans for at in range(0, len(texts), BATCH) for spans in detector.detect(texts[at : at + BATCH])
    ]


def with_judge():
    """The default detector, and the embedded judge on the same texts."""
    from leakgauge.measure.judge.embedded import EmbeddedJudge

    detect, judge = leakgauge(), EmbeddedJudge("default-judge")

    def detect_and_judge(texts):
        for at in range(0, len(texts), BATCH):
            judge.extract(texts[at : at + BATCH])
        return detect(texts)

    return detect_and_judge


CONTENDERS = {
    "presidio": presidio,
    "presidio, one by one": presidio_one_by_one,
    "run, one by one": run_one_by_one,
    "privacy-filter": privacy_filter,
    "default": leakgauge,
    "direct": lambda: leakgauge(policy="direct"),
    "rules": lambda: leakgauge(detector="rules"),
    "judged": with_judge,
}


def peak_megabytes():
    """getrusage would count the parent's memory from before the exec."""
    return int(re.search(r"VmHWM:\s+(\d+)", Path("/proc/self/status").read_text())[1]) / 1024


def main():
    name = sys.argv[1]
    detect = CONTENDERS[name]()
    label = "entity_type" if name.startswith("presidio") else "label"
    job = json.load(sys.stdin)
    detect(job["warm_up"])
    spans, seconds = {}, {}
    for name, texts in job["sets"].items():
        started = time.process_time()
        found = detect(texts)
        seconds[name] = time.process_time() - started
        spans[name] = [[(span.start, span.end, getattr(span, label)) for span in one] for one in found]
    json.dump({"spans": spans, "seconds": seconds, "megabytes": peak_megabytes()}, sys.stdout)


if __name__ == "__main__":
    main()
