"""Nothing that the readers say about a file repeats what is in it."""

import logging
import warnings

import hypothesis
import pytest
from hypothesis import given

from leakgauge.errors import InputError
from leakgauge.formats.conll import is_conll, read_sentences
from leakgauge.formats.gold.labels import LabelNames
from leakgauge.formats.labelled import Predictions, read_gold
from leakgauge.formats.read_back import read_anonymized
from leakgauge.formats.records.left_out import describe_left_out
from leakgauge.formats.settings import InputSettings
from leakgauge.formats.source import open_source
from support.misshapen import FORMATS, PLANTED, each_misshapen_input, misshapen, misshapen_inputs, planted_in


def as_data(path, settings):
    source = open_source(path, settings)
    yield source.warnings(), describe_left_out(source.left_out()), source.skipped(), source.layout
    yield [(one.error, one.column, one.gold and [span.label for span in one.gold]) for one in source.records()]


def as_gold(path, settings):
    yield [(one.error, one.gold and [span.label for span in one.gold]) for one in read_gold(path, settings)]


def as_spans(path, settings):
    predictions = Predictions(path, settings)
    yield predictions.warnings()
    yield [
        span.label
        for one in predictions
        for span in one.spans_in(one.text or " ".join(PLANTED), LabelNames().name_predicted) or ()
    ]


def as_tags(path, settings):
    yield is_conll(path) and list(read_sentences(path))


def as_file_to_restore(path, settings):
    yield len(list(read_anonymized(path)[1]))


def shown_by_readers(case, folder, caplog):
    path, shown = case.write(folder), []
    caplog.clear()
    with caplog.at_level(logging.INFO), warnings.catch_warnings(record=True, action="always") as warned:
        for reader in (as_data, as_gold, as_spans, as_tags, as_file_to_restore):
            try:
                shown.extend(reader(path, InputSettings(**case.settings)))
            except InputError as error:
                shown.append(str(error))
    return [*shown, caplog.text, *(str(one.message) for one in warned)]


@pytest.mark.parametrize("kind", FORMATS)
def test_no_message_or_label_shows_a_planted_value(tmp_path_factory, caplog, kind):
    @hypothesis.settings(max_examples=10 if kind == "xlsx" else 40)
    @given(misshapen_inputs([kind]))
    def check(case):
        assert not planted_in(shown_by_readers(case, tmp_path_factory.mktemp("input"), caplog))

    check()


def test_no_position_in_any_format_shows_its_value(tmp_path_factory, caplog):
    for case in each_misshapen_input():
        assert not planted_in(shown_by_readers(case, tmp_path_factory.mktemp("input"), caplog)), case


@pytest.mark.parametrize("kind", FORMATS)
def test_the_generator_plants_its_value_in_a_file_that_is_read(tmp_path, kind):
    records = read_gold(misshapen(kind, {"cell"}).write(tmp_path))
    assert {one.text[span.start : span.end] for one in records for span in one.gold} == {PLANTED[0]}


def test_a_cell_is_never_offered_as_the_nearest_column(read):
    with pytest.raises(InputError, match="nearest is column 2") as raised:
        read("a.csv", '1001,Jody,"Hi, my order has not come."\n1002,Imre,Please call me back.\n', text_column="body")
    assert "Jody" not in str(raised.value)
