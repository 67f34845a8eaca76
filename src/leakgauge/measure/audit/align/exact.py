"""Alignments that account for every character of the output, in linear time."""

import re
from collections.abc import Sequence

from leakgauge.measure.audit.align.placeholders import Placeholder
from leakgauge.measure.audit.align.text import Gap


def align_masked(original: str, anonymized: str) -> list[Gap] | None:
    """The gaps, if the output is the original with some characters masked one for one."""
    if len(original) != len(anonymized):
        return None
    masks = {new for old, new in zip(original, anonymized, strict=True) if old != new}
    if not masks:
        return []
    if len(masks) > 3 or any(mask.isspace() or (mask.isalnum() and mask not in "Xx09") for mask in masks):
        return None
    runs = re.finditer(f"[{re.escape(''.join(masks))}]+", anonymized)
    return [Gap(*run.span(), *run.span()) for run in runs]


def align_placeholders(original: str, anonymized: str, placeholders: Sequence[Placeholder]) -> list[Gap] | None:
    """The gaps, if all the text between the placeholders stands in the original in that order."""
    holes: list[tuple[int, int]] = []
    for start, end, *_ in placeholders:
        holes.append((holes.pop()[0] if holes and holes[-1][1] == start else start, end))
    if not holes or not original.startswith(anonymized[: holes[0][0]]):
        return None
    gaps, position = [], holes[0][0]
    for (start, end), following in zip(holes, [*holes[1:], None], strict=True):
        kept = anonymized[end : following[0] if following else None]
        # The earliest place leaves the most room for the rest, so no choice has to be taken back.
        found = original.find(kept, position + 1 if following else max(position + 1, len(original) - len(kept)))
        if found < 0:
            return None
        gaps.append(Gap(position, found, start, end))
        position = found + len(kept)
    return gaps
