"""Another tool's outputs, and how each reaches its record."""

from collections import defaultdict, deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import astuple, dataclass, replace
from pathlib import Path

from leakgauge.errors import InputError
from leakgauge.formats.labelled import Prediction, Predictions
from leakgauge.formats.settings import InputSettings
from leakgauge.model.document import OWN_ID, Document


@dataclass(frozen=True)
class Output:
    """Either a column of the input with anonymized text, or a file of spans."""

    name: str
    column: str | None = None
    spans_file: Path | None = None

    @property
    def field(self) -> str:
        """Its place in `Record.extra`."""
        return self.column or f"spans of {self.name}"

    @property
    def rejection_field(self) -> str:
        """Where `Record.extra` holds the reason, if a comparison with the other records rejects it."""
        return f"{self.field}, compared with other records"

    def text_of(self, document: Document) -> str:
        text = document.extra.get(self.field)
        return text if isinstance(text, str) else ""


def name_outputs(columns: Sequence[str], spans_files: Sequence[str | Path]) -> list[Output]:
    """Each gets a name that can be a folder's."""
    if not (columns or spans_files):
        raise InputError("Say what to audit, with --anonymized-column NAME or --spans FILE.")
    files = [Path(file).expanduser().absolute() for file in spans_files]
    for file in files:
        Predictions(file, InputSettings())  # raises now for a file that cannot be opened
    stems = [file.name.partition(".")[0] for file in files]
    outputs = [Output(column, column=column) for column in columns] + [
        Output(stem if stems.count(stem) == 1 else file.parent.name, spans_file=file)
        for file, stem in zip(files, stems, strict=True)
    ]
    taken = {"private"}
    for number, output in enumerate(outputs):
        name = "".join(letter if letter.isalnum() else "-" for letter in output.name.lower()).strip("-") or "output"
        while name in taken:
            name += f"-{number + 1}"
        taken.add(name)
        outputs[number] = replace(output, name=name)
    return outputs


def attach_spans(
    documents: Iterable[Document], outputs: Sequence[Output], settings: InputSettings, name_label: Callable[[str], str]
) -> Iterator[Document]:
    """Join on the id, or on the row's number for a line without one. Lines with one id go to its records in order."""
    by_output = {output.field: _lines_by_id(output.spans_file, settings) for output in outputs if output.spans_file}
    for document in documents:
        waiting = {name: by_id.get(document.id) or by_id.get(document.row) for name, by_id in by_output.items()}
        lines = {name: queue.popleft().spans_in(document.text, name_label) for name, queue in waiting.items() if queue}
        spans = {name: None if line is None else list(map(astuple, line)) for name, line in lines.items()}
        yield replace(document, extra={**document.extra, **spans}) if spans else document


def without_outputs(document: Document, keep: Sequence[str]) -> Document:
    """What the judge reads, so that its cache holds whatever is audited."""
    return replace(document, extra={name: value for name, value in document.extra.items() if name in (*keep, OWN_ID)})


def spans_warnings(outputs: Sequence[Output], settings: InputSettings) -> list[str]:
    files = (output.spans_file for output in outputs if output.spans_file)
    return [warning for file in files for warning in _read_lines(file, settings).warnings()]


def _read_lines(file: Path, settings: InputSettings) -> Predictions:
    return Predictions(file, InputSettings(id_column=settings.id_column))


def _lines_by_id(file: Path, settings: InputSettings) -> dict[str | int, deque[Prediction]]:
    by_id: dict[str | int, deque[Prediction]] = defaultdict(deque)
    for line in _read_lines(file, settings):
        by_id[line.row if line.id is None else line.id].append(line)
    return by_id
