import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from leakgauge.detect.corrections.cells import fit_to_cells, look_again
from leakgauge.detect.detector import DetectionPipeline
from leakgauge.detect.model_names import DEFAULT_JUDGE
from leakgauge.detect.settings import DetectorSettings
from leakgauge.detect.structure import find_line_numbers
from leakgauge.measure.judge.embedded import EmbeddedJudge
from leakgauge.model.spans import Span
from leakgauge.text.view import NormalizedView
from support.detection import detect, mark, unmarked


def spans_of(marked):
    return [
        Span(start := len(unmarked(marked[: one.start()])), start + len(one[2]), one[1], 0.9)
        for one in re.finditer(r"«(\w+):(.*?)»", marked)
    ]


def lines(first, last):
    return "".join(f"{number}\n" for number in range(first, last + 1))


@pytest.mark.parametrize(
    ("guessed", "fitted"),
    [
        ("OKAFOR, «person:J NGOZI»\tCLERK", "«person:OKAFOR, J NGOZI»\tCLERK"),
        ("7\tDE WIT, «person:ANS» K.\t9", "7\t«person:DE WIT, ANS K.»\t9"),
        ("7\tBILLET POUR É «person:MARCHAND» ALLER", "7\tBILLET POUR «person:É MARCHAND» ALLER"),
        ("7\t«city:4»,«ip_address:310.25»\t«date:1.204,10»", "7\t«amount:4,310.25»\t«amount:1.204,10»"),
        ("«date:12.05»\t«health:250.01»\t«phone_number:612.345.678.90»", None),
        ("7\tPAID, THANKS, «person:NGOZI» A LOT", None),
        ("Thanks, «person:Ngozi» I", None),
        ("\tThanks, «person:Ngozi»", None),
        ("•\tThanks, «person:Ngozi»\n2.\tThanks, «person:Ngozi»", None),
    ],
)
def test_spans_are_fitted_to_their_cells(guessed, fitted):
    text = unmarked(guessed)
    assert mark(text, sorted(set(fit_to_cells(NormalizedView(text), spans_of(guessed))))) == (fitted or guessed)


@pytest.mark.parametrize(
    ("guessed", "kept"),
    [
        ("«date:3 MAY»\t«date:EQUIPMENT»", "«date:3 MAY»\tEQUIPMENT"),
        ("«date:3 MAY»\t«date:BANKS»\t«date:CARPENTER»\t«date:OYELARAN-SMYTHE»\t«date:SEPTEMBER»", None),
        ("7\tREFUND TO E KOWALCZYK", "7\tREFUND TO «person:E KOWALCZYK»"),
        ("7\tLINDQVIST, ASTRID", "7\t«person:LINDQVIST, ASTRID»"),
        ("7\tVITAMIN D DEFICIENCY\tRETAINED EARNINGS", None),
    ],
)
def test_doubtful_cells_are_read_again_alone(guessed, kept):
    text, read = unmarked(guessed), DetectionPipeline(DetectorSettings())._every_guess
    assert mark(text, sorted(look_again(text, spans_of(guessed), read))) == (kept or guessed)


@given(last=st.integers(7, 60), cut=st.integers(2, 5), end=st.sampled_from(["\n", "\r\n", "\n\n"]))
def test_a_count_from_one_is_a_margin_though_text_interrupts_it(last, cut, end):
    text = f"{lines(1, cut)}Q. Go on.\n{lines(cut + 1, last)}PIN\n{last + 1}\n".replace("\n", end)
    assert [int(text[start:stop]) for start, stop in find_line_numbers(text)] == list(range(1, last + 1))


@pytest.mark.parametrize("text", [lines(31, 40), lines(4401, 4410), lines(1, 4), "1\n2\n3\n5\n8\n13\n"])
def test_other_columns_of_numbers_are_no_margin(text):
    assert not list(find_line_numbers(text))


def test_line_numbers_are_neither_masked_nor_flagged():
    text = f"{lines(1, 19)}\nThen Astrid Lindqvist called you?\n\n{lines(20, 25)}"
    assert [text[span.start : span.end] for span in detect(text, detector="default")] == ["Astrid Lindqvist"]
    assert [one.value for one in EmbeddedJudge(DEFAULT_JUDGE).find([text])[0]] == ["Astrid Lindqvist"]
