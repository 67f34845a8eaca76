"""A sample as a file of JSON lines, for a team that reads it in a tool of its own."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain, islice
from pathlib import Path
from typing import NamedTuple

from pydantic import Field, ValidationError

from leakgauge.errors import InputError, describe
from leakgauge.formats.values import json_line
from leakgauge.report.places import masks_of
from leakgauge.review.decisions import Decision, Draw, Export, GivenMark, Plan, Stored, check_marks
from leakgauge.review.folder import ReviewedRun
from leakgauge.review.index import Located
from leakgauge.storage.files import write_atomically
from leakgauge.storage.run_folder import PRIVATE

CONTEXT = 200


class Origin(Stored):
    """It gives back the order of the draws, however the lines are sorted and whichever are missing."""

    run: str
    seed: int = Field(ge=0)
    size: int = Field(ge=1)


class SampleLine(Stored):
    id: str | int
    start: int
    end: int
    row: int | None = None
    column: str | None = None
    text: str | None = None
    masked: list[GivenMark] | None = None
    rewrite: str | None = None
    sample: Origin | None = None
    leaks: list[GivenMark] | None = None
    harmless: list[GivenMark] | None = None

    def describes(self, passage: Located) -> bool:
        line, start, end = passage
        own = (line["row"], line["column"], line["text"][start:end])
        return all(given in (None, true) for given, true in zip((self.row, self.column, self.text), own, strict=True))


class Imported(NamedTuple):
    decided: int
    unread: int


def describe_passage(passage: Located) -> dict[str, object]:
    """Without the judge's flags: a reviewer who sees them finds little else."""
    line, start, end = passage
    masks = [one for one in masks_of(line) if one.start < end and start < one.end]
    return {
        "id": line["id"],
        "row": line["row"],
        "column": line["column"],
        "start": start,
        "end": end,
        "text": line["text"][start:end],
        "before": line["text"][max(start - CONTEXT, 0) : start],
        "after": line["text"][end : end + CONTEXT],
        "masked": [{"start": one.start, "end": one.end, "label": one.label} for one in masks],
        **({"rewrite": line["anonymized_text"]} if line["rewritten"] else {}),
    }


def export_sample(run: ReviewedRun, path: Path, size: int, seed: int) -> int:
    """Passages that were drawn before and are still unread come first. Returns the number of lines."""
    _check_target(run, path)
    with run.locked():
        decided, origin = run.log.decided("measure"), Origin(run=run.metrics.run.id, seed=seed, size=size)
        unread = (passage for passage in run.log.sample if passage not in decided)
        passages = list(islice(chain(unread, run.index.random_order(seed, run.log.sample)), size))
        lines = (describe_passage(run.index.locate(one)) | {"sample": origin.model_dump()} for one in passages)
        try:
            write_atomically(path, "".join(map(json_line, lines)).encode())
        except OSError as error:
            raise InputError(f"{path} cannot be written: {describe(error)}.") from None
        run.log.append(Export(seed=seed, size=size))
    return len(passages)


def import_sample(run: ReviewedRun, path: Path) -> Imported:
    """All of the file counts or, after an error, none of it."""
    lines = dict(read_sample(path))
    by_origin: dict[Origin | None, dict[int, SampleLine]] = defaultdict(dict)
    for number, line in lines.items():
        by_origin[line.sample][number] = line
    with run.locked():
        sample, decisions, is_read_to_its_end = dict(run.log.sample), dict[int, Decision](), True
        for origin, group in by_origin.items():
            size, order, passages = _find_passages(run, sample, origin, group)
            for number, passage in passages.items():
                decision = _decision(run, passage, number, group[number])
                if decision and decisions.setdefault(passage, decision) != decision:
                    raise InputError(f"Line {number} decides a passage otherwise than an earlier line.")
            last = max((place for place, passage in enumerate(order) if passage in decisions), default=-1)
            drawn_before = sum(passage in sample for passage in set(passages.values()) if passage in decisions)
            is_read_to_its_end &= drawn_before + last + 1 >= min(size, len(run.index))
            sample |= dict.fromkeys(order[: last + 1])
        earlier = run.log.decided("measure")
        if changed := [one for passage, one in decisions.items() if earlier.get(passage) != one]:
            # The file's length was fixed before it was read, which makes its end a planned size.
            # It cannot cut an earlier plan short, or the reader could stop at a good figure.
            is_further = len(sample) > max(len(earlier), *run.log.planned_sizes, 0)
            plan = [Plan(size=len(sample))] if is_read_to_its_end and is_further else []
            run.log.append(Draw(passages=tuple(sample)[len(run.log.sample) :]), *changed, *plan)
    return Imported(len(decisions), sum(line.leaks is None for line in lines.values()))


def read_sample(path: Path) -> Iterator[tuple[int, SampleLine]]:
    try:
        content = path.read_bytes().removeprefix(b"\xef\xbb\xbf")
    except OSError as error:
        raise InputError(f"{path} cannot be read: {describe(error)}.") from None
    for number, raw in enumerate(content.splitlines(), 1):
        try:
            if raw.strip():
                yield number, SampleLine.model_validate_json(raw)
        except ValidationError as error:
            place = error.errors()[0]["loc"]
            problem = f"has no valid `{place[0]}`" if place else "is not a JSON object"
            raise InputError(f"Line {number} of {path} {problem}.") from None


def _check_target(run: ReviewedRun, path: Path) -> None:
    place, folder = path.parent.resolve(), run.folder.resolve()
    if place.is_relative_to(run.ranking_folder or folder) and not place.is_relative_to(folder / PRIVATE):
        raise InputError(f"{path} would put original text among the files to share: give --export another folder.")
    if path.exists() and not _is_undecided_sample(path):
        raise InputError(f"{path} exists, and is not an undecided sample: give --export another name.")


def _is_undecided_sample(path: Path) -> bool:
    try:
        return path.is_file() and all(
            line.sample and line.leaks is None and line.harmless is None for _, line in read_sample(path)
        )
    except InputError:
        return False


def _find_passages(
    run: ReviewedRun, sample: Mapping[int, None], origin: Origin | None, lines: Mapping[int, SampleLine]
) -> tuple[int, list[int], dict[int, int]]:
    """The export's size, the draws that it would add to the sample, and the passage of each line."""
    if origin and origin.run != run.metrics.run.id:
        raise InputError(f"Line {min(lines)} was exported from another run.")
    exports: Sequence[Origin | Export] = [origin] if origin else run.log.exports[::-1]
    missing = list(lines)
    for export in exports:
        order = list(islice(run.index.random_order(export.seed, sample), export.size))
        passages = _match(run, [*sample, *order], lines)
        if len(passages) == len(lines):
            return export.size, order, passages
        missing = min(missing, [number for number in lines if number not in passages], key=len)
    raise InputError(f"Line {missing[0]} is no passage of a sample of this run. Keep the fields that --export wrote.")


def _match(run: ReviewedRun, candidates: Iterable[int], lines: Mapping[int, SampleLine]) -> dict[int, int]:
    by_place: dict[tuple[str, int, int], list[int]] = defaultdict(list)
    for number, line in lines.items():
        by_place[str(line.id), line.start, line.end].append(number)
    found: dict[int, list[int]] = defaultdict(list)
    for passage in candidates:
        located = run.index.locate(passage)
        for number in by_place.get((located.line["id"], located.start, located.end), ()):
            if lines[number].describes(located):
                found[number].append(passage)
    return {number: passages[0] for number, passages in found.items() if len(passages) == 1}


def _decision(run: ReviewedRun, passage: int, number: int, line: SampleLine) -> Decision | None:
    if line.leaks is None:
        return None
    located = run.index.locate(passage)
    try:
        leaks = check_marks(line.leaks, located, run.labels, harmless=False)
        harmless = check_marks(line.harmless or (), located, run.labels, harmless=True)
    except InputError as error:
        raise InputError(f"Line {number}: {error}") from None
    checks_masks = line.harmless is not None
    return Decision(mode="measure", passage=passage, leaks=leaks, harmless=harmless, checks_masks=checks_masks)
