import runpy

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from seqeval.metrics import classification_report
from seqeval.metrics.sequence_labeling import get_entities
from seqeval.scheme import IOB2

from leakgauge.model.outcomes import Coverage, Finding
from leakgauge.model.tagging import read_leniently
from support.scoring import measured, outcome

LABELS = ["PER", "EMAIL", "-odd-", "O", "名前"]


@st.composite
def records(draw):
    text = draw(st.text(st.characters(exclude_categories=["Cs"]) | st.sampled_from("ab1 \n"), min_size=1, max_size=14))
    place = st.lists(st.integers(0, len(text)), min_size=2, max_size=2, unique=True).map(sorted)
    spans = st.lists(st.builds(lambda at, label: (*at, label), place, st.sampled_from(LABELS)), max_size=4)
    gold = draw(spans)
    return text, gold, draw(spans) + [span for span in gold if draw(st.booleans())], draw(spans)


corpora = st.lists(records(), min_size=1, max_size=5)


def outcomes_of(corpus):
    return [outcome(text, gold, predicted, key=key) for key, (text, gold, predicted, _) in enumerate(corpus)]


@given(corpora)
def test_span_scoring_is_exact_set_matching(corpus):
    gold, predicted = ({(key, *span) for key, one in enumerate(corpus) for span in one[side]} for side in (1, 2))
    scores = measured(outcomes_of(corpus))[0].scores
    assert set(scores.labels) == {span[-1] for span in gold | predicted}
    for label, row in scores.labels.items():
        expected = [sum(one[-1] == label for one in side) for side in (gold & predicted, predicted - gold, gold)]
        assert [row.true_positives, row.false_positives, row.support] == expected
    assert sum(scores.errors.values()) - scores.errors["spurious"] == len(gold - predicted)


@settings(max_examples=20)
@given(corpora, st.integers(1, 3), st.randoms())
def test_batch_size_and_record_order_change_no_figure_or_interval(corpus, batch_size, random):
    outcomes = outcomes_of(corpus)
    shuffled = random.sample(outcomes, len(outcomes))
    assert measured(shuffled, batch_size=batch_size)[0] == measured(outcomes)[0]


@settings(max_examples=40)
@given(corpora, st.randoms())
def test_hidden_precision_and_judge_quality_agree_with_the_yardstick(shared, corpus, random):
    yardstick = runpy.run_path(str(shared / "measure.py"))
    outcomes, gold_rows, predicted_rows = [], [], []
    for key, (text, gold, predicted, flags) in enumerate(corpus):
        gold = [(*span, random.random() < 0.8) for span in gold]
        coverage = Coverage(tuple(Finding("", "other", "", "leaked", (flag[:2],)) for flag in flags), 0)
        outcomes.append(outcome(text, gold, predicted, key=key, coverage=coverage))
        spans = [offsets(span) | {"label": span[2], "identifier_type": span[3] or "NO_MASK"} for span in gold]
        gold_rows.append({"id": key, "text": text, "spans": spans})
        leaks = [{"occurrences": [offsets(flag)]} for flag in flags]
        predicted_rows.append({"id": key, "spans": list(map(offsets, predicted)), "leaked_entities": leaks})
    summary = measured(outcomes)[0]
    for ours, theirs in ((summary.scores, "measure"), (summary.judge_quality, "measure_judge")):
        expected = yardstick[theirs](gold_rows, predicted_rows)
        assert {name: round(getattr(ours, name) or 0, 3) for name in expected} == expected


def offsets(span):
    return {"start": span[0], "end": span[1]}


@given(st.lists(st.sampled_from(["O", *(f"{prefix}-{label}" for prefix in "BIES" for label in ("X", "Y-z"))])))
def test_the_lenient_reading_is_conllevals(tags):
    assert [(label, start, end - 1) for start, end, label in read_leniently(tags)] == get_entities(tags)


sentence = st.lists(st.tuples(*[st.sampled_from(["O", "B-X", "I-X", "B-Y", "I-Y"])] * 2), min_size=1, max_size=8)


@settings(max_examples=30)
@given(st.lists(sentence, min_size=1, max_size=5))
def test_batched_counts_equal_one_seqeval_call_on_the_whole(sentences):
    sentences = [*sentences, [("B-X", "B-X")]]
    sides = [[[pair[side] for pair in one] for one in sentences] for side in (0, 1)]
    outcomes = [
        outcome("x" * len(gold), *(well_formed(tags) for tags in (gold, predicted)), key=key)
        for key, (gold, predicted) in enumerate(zip(*sides, strict=True))
    ]
    scores = measured(outcomes, batch_size=2)[0].scores
    report = classification_report(*sides, mode="strict", scheme=IOB2, output_dict=True, zero_division=0)
    for name, row in report.items():
        ours = getattr(scores, name.removesuffix(" avg")) if name.endswith(" avg") else scores.labels[name]
        assert [value or 0 for value in (*ours.measures.values(), ours.support)] == pytest.approx(list(row.values()))


def well_formed(tags):
    return [entity for entity in read_leniently(tags) if tags[entity.start][0] == "B"]
