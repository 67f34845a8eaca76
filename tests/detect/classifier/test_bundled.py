import json
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from random import Random

import pytest

from leakgauge.detect.classifier import describe_classifier, load_classifier
from leakgauge.detect.classifier.sources import BUNDLED
from leakgauge.model.labels import LABELS, root
from leakgauge.model.policies import PERSONAL_FACTS
from leakgauge.train.examples import text_of
from leakgauge.train.generate import Generator

SENTENCE = "After the storm, Henrietta Okonkwo drove to Lisbon on 3 March 2019 and bought some bread."
FOUND = [("Henrietta Okonkwo", "person"), ("Lisbon", "location"), ("3 March 2019", "date")]


@pytest.fixture(scope="module")
def classifier():
    return load_classifier("default")


def found(classifier, text):
    return [(text[span.start : span.end], root(span.label)) for span in classifier.find([text])[0]]


@pytest.mark.parametrize("case", [str, str.lower, str.upper])
def test_it_reads_any_letter_case(classifier, case):
    """With no capitals to show its end, a name may take in the next word."""
    spans = found(classifier, case(SENTENCE))
    assert [label for _, label in spans] == [label for _, label in FOUND]
    assert all(span.startswith(case(value)) for (span, _), (value, _) in zip(spans, FOUND, strict=True))


def test_offsets_count_code_points_through_a_long_text(classifier):
    assert found(classifier, f"😀 {SENTENCE}\n" * 40) == FOUND * 40


def test_texts_without_words_have_no_spans(classifier):
    assert classifier.find(["", " \n", "\x00\ud800"]) == [[], [], []]
    assert classifier.find([]) == []


def test_a_result_depends_on_neither_batch_mates_nor_threads(classifier):
    generator = Generator(Random(1))
    texts = [text_of(generator.document()) for _ in range(150)]
    with ThreadPoolExecutor(4) as pool:
        alone = list(pool.map(lambda text: classifier.find([text])[0], texts))
    assert any(alone)
    assert classifier.find(texts) == alone
    assert classifier.find(texts[::-1]) == alone[::-1]


def test_it_is_small_and_speaks_in_the_label_tree():
    assert sum(path.stat().st_size for path in BUNDLED.iterdir()) <= 30_000_000
    assert (
        {"person", "street_address", "password", "age"}
        <= describe_classifier("default").labels
        <= {*LABELS, *PERSONAL_FACTS}
    )


def test_its_export_scored_as_the_trained_model_did():
    report = json.loads((BUNDLED / "training.json").read_text())
    assert abs(report["export_f1"] - report["f1"]) <= 0.005


def test_it_runs_without_torch_or_the_hub():
    script = (
        "import sys; from leakgauge.detect.classifier import load_classifier;"
        "load_classifier('default').find(['Nora']);"
        "print([name for name in ('torch', 'transformers', 'huggingface_hub') if sys.modules.get(name)])"
    )
    assert subprocess.run([sys.executable, "-c", script], capture_output=True, text=True).stdout.strip() == "[]"
