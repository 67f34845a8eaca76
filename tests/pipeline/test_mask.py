import json
import select
import subprocess
import sys
from io import BytesIO
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from leakgauge import Anonymizer, AnonymizerConfig, InputError, Span
from leakgauge.formats.stream import LineStream
from leakgauge.model import limits
from leakgauge.pipeline.lines import WITHHELD, WITHHELD_RECORD, LineMasker
from leakgauge.pipeline.live import LivePipeline
from leakgauge.plugins import DetectorPlugin, Plugins
from support.jobs import write_settings

ADDRESS, MASK = "nora@example.org", "[REDACTED_EMAIL]"
COMMAND = [sys.executable, "-m", "leakgauge", "mask", "--detector", "rules"]
PATIENCE = 120


@pytest.fixture
def mask(command, tmp_path, monkeypatch):
    def run(content, *flags):
        (tmp_path / "input").write_bytes(content.encode())
        with (tmp_path / "input").open() as file:
            monkeypatch.setattr(sys, "stdin", file)
            return command("mask", "--detector", "rules", *flags)

    return run


def masked(content, encoding=None, read=None, plugins=None):
    stream = LineStream(read or BytesIO(content).read, encoding)
    batches = LineMasker(LivePipeline(AnonymizerConfig(detector="rules"), plugins)).mask(stream.batches())
    return b"".join(stream.encode(one.line, one.text) for batch in batches for one in batch)


@given(
    st.lists(st.sampled_from([f"to {ADDRESS} ", "größer ", "  ", "\n", "\r\n", "\r", "😀 ", "\f"]), max_size=12),
    st.sets(st.integers(3, 80)),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
)
def test_lines_and_their_ends_are_kept_however_the_input_is_cut(parts, cuts, encoding):
    text = "".join(parts) + "end"
    content = text.encode(encoding)
    chunks = (content[start:end] for start, end in pairwise([0, *sorted(cuts), None]))
    output = masked(b"", read=lambda _: next(chunks, b""))
    assert output == text.replace(ADDRESS, MASK).encode(encoding)


def test_each_line_comes_back_in_its_own_encoding_or_in_the_named_one():
    lines = [("Grüße für {}, schön war es in Köln\n", encoding) for encoding in ("utf-8", "cp1252", "utf-8")]
    before, after = (b"".join(text.format(value).encode(name) for text, name in lines) for value in (ADDRESS, MASK))
    assert masked(before) == after
    assert masked(f"Пишите {ADDRESS}\n".encode("cp1251"), "cp1251") == f"Пишите {MASK}\n".encode("cp1251")


@pytest.mark.parametrize("line", ["é".encode() + b"\xff" + ADDRESS.encode(), ADDRESS.encode("utf-16-le"), b"a\0b\0"])
def test_a_line_that_does_not_decode_is_never_passed_through(line):
    assert masked(b"one\n" + line + b"\ntwo\n") == f"one\n{WITHHELD}\ntwo\n".encode()


def test_a_line_that_only_begins_like_utf_16_is_withheld():
    assert masked(b"ok\n\xff\xfeto  " + ADDRESS.encode() + b"\n") == f"ok\n{WITHHELD}\n".encode()


def test_utf_16_without_its_mark_is_refused_with_the_cause():
    with pytest.raises(InputError, match="byte-order mark"):
        masked(ADDRESS.encode("utf-16-le"), "utf-16")


def test_a_line_past_the_limit_is_withheld_and_the_status_says_so(mask):
    ended = mask(f"one\r\n{ADDRESS} {'x' * limits.LINE_BYTES}\r\nto {ADDRESS}")
    assert (ended.status, ended.stdout.split()) == (3, ["one", WITHHELD, "to", MASK])
    assert ended.stderr == "Line 2 is withheld. It is longer than the limit of 1,000,000 bytes.\n"


def test_a_line_on_which_the_detector_breaks_costs_no_other_line_its_result():
    class Fragile:
        version = "1"

        def detect(self, texts):
            if any("poison" in text for text in texts):
                raise ValueError(texts)
            return [[Span(0, 4, "person")] for _ in texts]

    output = masked(b"Nora came\nNora poison\nNora left\n", plugins=Plugins(DetectorPlugin(Fragile()), None))
    assert output.decode().splitlines() == ["[REDACTED_PERSON] came", WITHHELD, "[REDACTED_PERSON] left"]


def test_a_replacement_adds_no_line(mask, tmp_path):
    config = write_settings(tmp_path / "settings.yaml", strategy={"kind": "redact", "template": "<\n{label}>"})
    assert mask(f"{ADDRESS}\nnext\n", "--config", config).stdout == "< email>\nnext\n"


def test_json_lines_come_back_as_a_run_writes_whole_records(mask, tmp_path):
    rows = [
        {"user": {"name": "Zorvath", "mail": ADDRESS}, "said": "Zorvath wrote", "host": "ops@example.org", "n": 1.5},
        {"said": json.dumps({"to": ADDRESS}), "host": None},
    ]
    settings = {"columns": {"user.name": "person"}, "keep": ["host"], "strategy": "placeholder"}
    config = write_settings(tmp_path / "settings.yaml", **settings)
    ended = mask("".join(f"{json.dumps(row)}\n\n" for row in rows), "--jsonl", "--config", config)
    lines = ended.stdout.split("\n")
    in_a_run = Anonymizer(AnonymizerConfig(whole_record=True, detector="rules", **settings)).run(rows).rows
    assert (ended.status, list(map(json.loads, lines[:-1:2])), lines[1::2]) == (0, in_a_run, ["", ""])
    assert "Zorvath" not in ended.stdout


def test_a_line_that_is_no_json_becomes_a_marker_that_is(mask):
    ended = mask(f'{{"to": "{ADDRESS}\n["{ADDRESS}"]\n', "--jsonl")
    assert (ended.status, ended.stdout.splitlines()) == (3, [WITHHELD_RECORD, f'["{MASK}"]'])
    assert ended.stderr == "Line 1 is withheld. It is not valid JSON.\n"


@pytest.mark.parametrize("flags", [("--keep", "host"), ("--strategy", "rewrite")])
def test_a_setting_that_a_pipe_cannot_honour_is_refused(mask, flags):
    ended = mask(ADDRESS, *flags)
    assert (ended.status, ended.stdout) == (2, "")


def test_each_line_is_answered_while_the_input_stays_open_and_a_closed_pipe_ends_it_quietly():
    pipe = subprocess.PIPE
    with subprocess.Popen(COMMAND, stdin=pipe, stdout=pipe, stderr=pipe, bufsize=0) as process:
        for _ in range(2):
            process.stdin.write(f"to {ADDRESS}\n".encode())
            assert select.select([process.stdout], [], [], PATIENCE)[0]
            assert process.stdout.readline() == f"to {MASK}\n".encode()
        process.stdout.close()
        process.stdin.write(b"more\n")
        assert (process.wait(PATIENCE), process.stderr.read()) == (0, b"")


def test_reading_stays_a_few_batches_ahead_of_the_output():
    reads = []

    def endless(size):
        reads.append(size)
        return b"line\n"

    batches = LineMasker(LivePipeline(AnonymizerConfig(detector="rules"))).mask(LineStream(endless).batches())
    for _ in range(30):
        next(batches)
    assert len(reads) < 40
