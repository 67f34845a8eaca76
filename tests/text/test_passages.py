from itertools import pairwise

from hypothesis import given
from hypothesis import strategies as st

from leakgauge.model.spans import Span
from leakgauge.report.passages import LONGEST, SHORTEST, split_passages

PARTS = ["word ", "A sentence ends. ", "Dr. ", "\n", "名字。", "x" * 150, " " * 90, ", "]


@given(st.lists(st.sampled_from(PARTS), max_size=150).map("".join))
def test_passages_hold_each_character_once_and_have_a_readable_length(text):
    passages = split_passages(text)
    assert "".join(text[start:end] for start, end in passages) == text
    assert all(one[1] == other[0] for one, other in pairwise(passages))
    assert len(passages) == 1 or all(SHORTEST <= end - start <= LONGEST for start, end in passages)


def test_a_passage_ends_with_a_sentence_and_not_after_a_title_or_within_a_mask():
    text = f"{'word ' * 42}Dr. Vance of Acme Corp. Holdings wrote. {'More words follow here. ' * 20}"
    mask = Span(text.index("Acme"), text.index(" wrote"), "organization")
    assert text[: split_passages(text, [mask])[0][1]].endswith("wrote. ")
