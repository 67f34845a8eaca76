import json
import stat

import pytest

from leakgauge.errors import InputError
from leakgauge.formats.settings import InputSettings
from leakgauge.measure.score_files import score_files
from leakgauge.report.tables import cell_text

TEXT = "😀 Nora Lind lives in Leeds"
SPANS = [(2, 11, "PERSON"), (21, 26, "CITY")]


def named(*keys, **more):
    return [dict(zip(keys, span, strict=True)) | more for span in SPANS]


NATIVE = {"text": TEXT, "spans": named("start", "end", "label")}
MENTIONS = named("start_offset", "end_offset", "entity_type", identifier_type="DIRECT")
REGIONS = [{"value": {"start": start, "end": end, "labels": [label]}} for start, end, label in SPANS]
FORMATS = {
    "native": NATIVE,
    "nemotron": {"text": TEXT, "spans": repr(NATIVE["spans"])},
    "presidio": {"full_text": TEXT, "spans": named("start_position", "end_position", "entity_type")},
    "tab": {"text": TEXT, "annotations": {"a": {"entity_mentions": MENTIONS}, "b": {"entity_mentions": MENTIONS[:1]}}},
    "ai4privacy": {"source_text": TEXT, "privacy_mask": NATIVE["spans"]},
    "doccano": {"text": TEXT, "label": SPANS},
    "doccano entities": {"text": TEXT, "entities": named("start_offset", "end_offset", "label")},
    "label studio": {"data": {"text": TEXT}, "predictions": [{"result": REGIONS}]},
}


@pytest.fixture
def jsonl(tmp_path):
    def write(name, *rows):
        path = tmp_path / f"{name}.jsonl"
        path.write_text("".join(json.dumps(row) + "\n" for row in rows))
        return path

    return write


@pytest.fixture
def conll(tmp_path):
    def write(name, *sentences, words="a b c d e f"):
        path = tmp_path / f"{name}.conll"
        lines = [
            [f"{word} {tag}\n" for word, tag in zip(words.split(), tags.split(), strict=False)] for tags in sentences
        ]
        path.write_text("\n".join(map("".join, lines)), encoding="utf-8")
        return path

    return write


@pytest.mark.parametrize(
    ("submission", "lenient", "f1"),
    [
        ("uh_ritual", False, 41.86),
        ("uh_ritual", True, 41.86),
        ("spinningbytes", False, 41.31),
        ("spinningbytes", True, 40.78),
    ],
)
def test_the_wnut_17_figures_reproduce(shared, submission, lenient, f1):
    scores = score_files(shared / "scoring/wnut17_test.conll", shared / f"scoring/{submission}.conll", lenient=lenient)
    assert round(100 * scores["micro"]["f1"], 2) == f1
    assert (len(scores["labels"]), scores["micro"]["support"]) == (6, 1079)
    assert bool(scores["ill_formed_tags"]) == (submission == "spinningbytes")


def brat_support(folder):
    return sum(line[:1] == "T" for path in folder.glob("*.ann") for line in path.read_text("utf-8-sig").splitlines())


def iob1_support(path):
    tags = [line.split()[-1] if line.strip() else "O" for line in path.read_text("utf-8").splitlines()]
    return sum(
        tag != "O" and (tag[0] == "B" or tag[1:] != before[1:]) for before, tag in zip(["O", *tags], tags, strict=False)
    )


@pytest.mark.parametrize(
    ("name", "support"),
    [
        ("brat", brat_support),
        ("wikigold_iob1.conll", iob1_support),
        ("label_studio.json", lambda path: path.read_text("utf-8").count('"labels":')),
    ],
)
def test_each_real_file_scores_one_against_itself_with_its_full_support(shared, name, support):
    path = shared / "formats" / name
    scores = score_files(path, path)
    assert (scores["micro"]["f1"], scores["hidden"], scores["micro"]["support"]) == (1, 1, support(path))
    numbered = ["An unknown label may be a value"]
    expected = {"brat": numbered, "label_studio.json": ["Tasks without an annotation", *numbered]}.get(name, [])
    assert [warning.partition(",")[0] for warning in scores["warnings"]] == expected


@pytest.mark.parametrize("row", FORMATS.values(), ids=FORMATS)
def test_each_format_serves_as_gold_and_as_predictions(jsonl, row):
    own, native = jsonl("own", row), jsonl("native", NATIVE)
    for pair in ((own, native), (native, own)):
        micro = score_files(*pair)["micro"]
        assert (micro["f1"], micro["support"]) == (1, 2)


def test_annotators_are_pooled_and_a_span_that_any_would_mask_needs_masking(jsonl):
    spared = [mention | {"identifier_type": "NO_MASK"} for mention in MENTIONS]
    row = {"text": TEXT, "annotations": {"a": {"entity_mentions": spared}, "b": {"entity_mentions": MENTIONS[:1]}}}
    scores = score_files(jsonl("gold", row), jsonl("predicted", NATIVE))
    assert (scores["micro"]["f1"], scores["micro"]["support"], scores["not_counted"]["no_mask"]) == (1, 1, {"CITY": 1})


def test_three_of_four_tokens_score_zero_while_the_token_level_flatters(conll):
    scores = score_files(
        conll("gold", "B-PHONE I-PHONE I-PHONE I-PHONE"), conll("predicted", "B-PHONE I-PHONE I-PHONE O")
    )
    assert (scores["micro"]["f1"], scores["hidden"], scores["token_level"]["recall"]) == (0, 0, 0.75)


def test_input_without_entities_gives_nulls(conll):
    scores = score_files(conll("gold", "O O"), conll("predicted", "O O"))
    figures = [
        scores[name][measure] for name in ("micro", "macro", "weighted") for measure in ("precision", "recall", "f1")
    ]
    assert {*figures, scores["hidden"], scores["precision"], *scores["intervals"].values()} == {None}


@pytest.mark.parametrize(
    ("gold", "predicted", "f1", "ill_formed"),
    [
        ("I-PER I-PER B-PER O I-LOC", "B-PER I-PER B-PER O B-LOC", 1, 0),
        ("B-PER E-PER S-PER O S-LOC", "B-PER I-PER B-PER O B-LOC", 1, 0),
        ("B-PER I-PER B-PER O B-LOC", "B-PER E-PER S-PER O S-LOC", 1, 0),
        ("PERSON PERSON O", "B-PERSON I-PERSON O", 1, 0),
        ("B_PER I_PER O", "B_PER I_PER O", 1, 0),
        ("B I O B", "B I O B", 1, 0),
        ("B-PER I-PER O", "I-PER I-PER O", 0, 2),
        ("B-PER E-PER S-LOC S-LOC", "B-PER I-PER S-LOC S-LOC", 0.8, 2),
    ],
)
def test_schemes_are_converted_and_ill_formed_predictions_earn_nothing(conll, gold, predicted, f1, ill_formed):
    files = conll("gold", gold), conll("predicted", predicted)
    scores = score_files(*files)
    assert (scores["micro"]["f1"], scores["ill_formed_tags"]) == (f1, ill_formed)
    assert score_files(*files, lenient=True)["micro"]["f1"] == 1


def test_tags_score_against_spans_and_the_reverse(conll, jsonl):
    files = conll("tags", "O B-PERSON I-PERSON O O B-CITY", words=TEXT), jsonl("spans", NATIVE)
    assert [score_files(*pair)["micro"]["f1"] for pair in (files, files[::-1])] == [1, 1]


def test_tokens_spelled_differently_get_a_warning(conll):
    scores = score_files(conll("gold", "B-PER O"), conll("predicted", "B-PER O", words="[UNK] b"))
    assert scores["micro"]["f1"] == 1
    assert scores["warnings"] == ["Tokens spelled differently in the two files: 1, first in sentence 1."]


@pytest.mark.parametrize(
    ("sentences", "message"), [(["O O", "B-PER"], "Sentence 2 has 2 tokens"), (["O O"], "sentence 2")]
)
def test_a_different_count_of_tokens_is_an_error_naming_the_sentence(conll, sentences, message):
    with pytest.raises(InputError, match=message):
        score_files(conll("gold", "O O", "B-PER O"), conll("predicted", *sentences))


def test_gold_that_misses_its_own_value_names_the_record_and_the_cause(jsonl):
    gold = jsonl("gold", NATIVE, {"text": TEXT, "spans": [{"start": 3, "end": 7, "label": "PER", "value": "Nora"}]})
    with pytest.raises(InputError, match=r"2.*UTF-16") as error:
        score_files(gold, gold)
    assert "Nora" not in str(error.value)


def test_records_join_on_their_ids_and_nothing_is_dropped_silently(jsonl):
    gold = jsonl("gold", *(NATIVE | {"id": name} for name in "abc"), {"id": "d", "text": TEXT})
    reworded = NATIVE | {"id": "a", "text": TEXT.upper()}
    scores = score_files(gold, jsonl("predicted", {"id": "c", "spans": SPANS}, {"id": "z", "spans": []}, reworded))
    assert scores["micro"]["recall"] == pytest.approx(2 / 3)
    assert [warning.rpartition(": ")[2] for warning in scores["warnings"]] == [
        f"1, first in row {row}." for row in (2, 1, 2, 4)
    ]


@pytest.mark.parametrize(
    ("gold", "predicted", "message"),
    [
        ({"text": TEXT}, NATIVE, "no gold spans"),
        (NATIVE, {"text": TEXT}, "no readable spans"),
        (NATIVE, NATIVE | {"id": "other"}, "No id"),
        (NATIVE, {"spans": [(0, 99, "PER")]}, "past the gold's text"),
    ],
)
def test_files_that_do_not_belong_together_are_an_error(jsonl, gold, predicted, message):
    with pytest.raises(InputError, match=message):
        score_files(jsonl("gold", gold), jsonl("predicted", predicted))


def test_examples_go_under_private_only(jsonl, tmp_path):
    out = tmp_path / "out"
    scores = score_files(jsonl("gold", NATIVE), jsonl("predicted", {"spans": SPANS[1:]}), out=out)
    assert json.loads((out / "metrics.json").read_text()) == scores
    assert "Nora" not in json.dumps(scores)
    assert json.loads((out / "private/errors.jsonl").read_text("utf-8"))["gold"]["value"] == "Nora Lind"
    assert stat.S_IMODE((out / "private").stat().st_mode) == 0o700


def test_entity_labels_limit_both_files(jsonl):
    scores = score_files(jsonl("gold", NATIVE), jsonl("predicted", NATIVE), entity_labels=["location"])
    assert (scores["micro"]["f1"], scores["micro"]["support"]) == (1, 1)
    assert "PERSON" in scores["warnings"][0]


@pytest.mark.parametrize(
    ("gold_ids", "predicted_ids"), [([0, 1], [None, None]), ([None, None], [0, 1]), (["b", "a"], [None, None])]
)
def test_where_one_file_has_no_ids_the_rows_pair_in_order(jsonl, gold_ids, predicted_ids):
    def rows(ids):
        named = [{} if name is None else {"id": name} for name in ids]
        return [name | {"text": TEXT, "spans": [span]} for name, span in zip(named, SPANS, strict=True)]

    scores = score_files(jsonl("gold", *rows(gold_ids)), jsonl("predicted", *rows(predicted_ids)))
    assert (scores["micro"]["f1"], scores["warnings"]) == (1, [])


def test_predictions_without_ids_need_a_row_for_each_gold_id(jsonl):
    with pytest.raises(InputError, match="no ids, and 1 rows where the gold has 2"):
        score_files(jsonl("gold", NATIVE | {"id": 0}, NATIVE | {"id": 1}), jsonl("predicted", NATIVE))


def test_a_text_that_differs_is_noticed_under_any_column_name(jsonl):
    files = [jsonl(name, {"body": text, "spans": SPANS}) for name, text in (("a", TEXT), ("b", TEXT.upper()))]
    assert "text differs" in score_files(*files, input_settings=InputSettings(text_column="body"))["warnings"][0]


def test_a_task_that_nobody_annotated_is_not_scored(jsonl):
    predicted = FORMATS["label studio"]
    tasks = jsonl("tasks", predicted | {"annotations": [{"result": REGIONS}]}, predicted)
    native = jsonl("native", NATIVE, NATIVE)
    (warning,) = score_files(tasks, native)["warnings"]
    assert warning.endswith("not scored: 1, first in row 2.")
    assert score_files(native, tasks)["warnings"] == []


def test_conll_gold_is_read_in_the_encoding_given(conll, tmp_path):
    (tmp_path / "gold.conll").write_bytes("Ольга B-PER\nзвонит O\n".encode("cp1251"))
    predicted = conll("predicted", "B-PER O", words="Ольга звонит")
    scores = score_files(tmp_path / "gold.conll", predicted, input_settings=InputSettings(encoding="cp1251"))
    assert (scores["micro"]["f1"], scores["warnings"]) == (1, [])


def test_examples_hold_no_raw_control_character(jsonl, tmp_path):
    gold = jsonl("gold", {"text": "Nora\x9b2J\u2028", "spans": [(0, 4, "PER")]})
    score_files(gold, jsonl("predicted", {"spans": []}), out=tmp_path / "out")
    assert (tmp_path / "out/private/errors.jsonl").read_bytes().isascii()


def test_one_error_in_many_does_not_print_as_perfect():
    assert [cell_text(figure) for figure in (0.99999, 1.0, None)] == ["0.9999", "1.0000", "n/a"]


def test_gold_that_was_all_discarded_is_said_to_be(tmp_path):
    path = tmp_path / "prodigy.jsonl"
    path.write_text('{"text": "Nora", "spans": [[0, 4, "PER"]], "answer": "reject"}\n')
    with pytest.raises(InputError, match="every row is unlabelled, rejected or ignored"):
        score_files(path, path)
