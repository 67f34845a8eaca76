"""Finds the segments of HL7 version 2 messages."""

import re
from collections.abc import Iterator

_NUMBERED = "PID NK1 PV1 GT1 IN1 IN3 OBR OBX NTE DG1 AL1 PR1 FT1 SPM TXA AIP AIL AIS"
_OTHERS = "MSH EVN PD1 PV2 IN2 MRG ORC MSA SCH ROL RXA RXE RXO RXR"
_SEGMENT = re.compile(
    rf"(?<![\w|])(?:(?:{_NUMBERED.replace(' ', '|')})(?=\|\d{{0,4}}\|)|{_OTHERS.replace(' ', '|')})\|[^\r\n\"]*+"
    r'(?:"(?![,}\]])[^\r\n"]*+)*+'
)
_NEXT_ON_THE_LINE = re.compile(rf" (?=(?:{_NUMBERED.replace(' ', '|')})\|\d{{0,4}}\|)")


def find_segments(text: str) -> Iterator[tuple[int, int]]:
    """A row of a table may begin with `PID|` too, but has neither components nor a message header before it."""
    if "|" not in text:
        return
    has_header = "MSH|^" in text
    for line in _SEGMENT.finditer(text):
        if has_header or "^" in line[0] or "||" in line[0]:
            start = line.start()
            for space in _NEXT_ON_THE_LINE.finditer(text, *line.span()):
                yield start, space.start()
                start = space.end()
            yield start, line.end()
