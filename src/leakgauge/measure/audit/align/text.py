"""The words that the alignment compares, and the gaps that it finds."""

from typing import NamedTuple

import regex

from leakgauge.text.normalization import UNSPACED_SCRIPTS

WORD = regex.compile(
    rf"[[\p{{L}}\p{{N}}]--[{UNSPACED_SCRIPTS}]][[\p{{L}}\p{{N}}\p{{M}}\p{{Cf}}]--[{UNSPACED_SCRIPTS}]]*"
    r"|[\p{L}\p{N}]",
    regex.V1,
)


class Gap(NamedTuple):
    """`original[start:end]` became `anonymized[new_start:new_end]`."""

    start: int
    end: int
    new_start: int
    new_end: int
