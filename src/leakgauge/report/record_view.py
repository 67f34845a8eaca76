"""One record with its entities and leaks, in colour for a terminal and as HTML for a notebook."""

import importlib
import sys
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from html import escape

from rich.console import Console, Group, RenderableType
from rich.panel import Panel
from rich.text import Text

from leakgauge.model.document import JSON_COLUMN, NO_TEXT_COLUMN
from leakgauge.model.outcomes import Outcome
from leakgauge.report.passages import MarkedText, Stretch, stretches
from leakgauge.text.wording import printable, share

_TERMINAL = {"": "", "entity": "black on green", "leak": "bold white on red"}
_CSS = {"entity": "background:#c8ecd0;color:#111", "leak": "background:#c62828;color:#fff"}
_Part = tuple[str, str]
"""Text, and whether it is an `entity`, a `leak` or neither."""


@dataclass(frozen=True, repr=False)
class RecordView:
    outcome: Outcome

    def show(self) -> None:
        if display := _notebook_display():
            display(self)
        else:
            Console(highlight=False).print(self)

    def __rich__(self) -> RenderableType:
        lines = [
            Text.assemble((f"{heading}\n", "bold"), *((printable(text), _TERMINAL[kind]) for text, kind in pieces))
            for heading, pieces in self._sections()
        ]
        return Panel(Group(*lines), title=Text(printable(self._title())), title_align="left")

    def _repr_html_(self) -> str:
        def mark(text: str, kind: str) -> str:
            safe = escape(printable(text))
            return f'<mark style="{_CSS[kind]}">{safe}</mark>' if kind else safe

        sections = "".join(
            f'<dt><b>{heading}</b></dt><dd style="white-space:pre-wrap">{"".join(mark(*one) for one in pieces)}</dd>'
            for heading, pieces in self._sections()
        )
        # The classes keep a notebook from typesetting the text between two dollar signs.
        return f'<div class="tex2jax_ignore mathjax_ignore"><h4>{mark(self._title(), "")}</h4><dl>{sections}</dl></div>'

    def _title(self) -> str:
        document = self.outcome.document
        is_one_of_several = document.cells and document.column not in (JSON_COLUMN, NO_TEXT_COLUMN)
        return f"Record {document.id}, {document.column}" if is_one_of_several else f"Record {document.id}"

    def _sections(self) -> Iterator[tuple[str, list[_Part]]]:
        outcome, text, coverage = self.outcome, self.outcome.document.text, self.outcome.coverage
        if outcome.document.cells and outcome.document.column != JSON_COLUMN:
            yield "Typed cells", [("\n".join(self._cells()), "")]
        if outcome.document.column != NO_TEXT_COLUMN:
            yield "Original", self._highlighted()
        if outcome.anonymized_text is not None and outcome.document.column != NO_TEXT_COLUMN:
            yield "Withheld for review" if outcome.needs_human_review else "Anonymized", [(outcome.anonymized_text, "")]
            entities = ", ".join(f"{text[span.start : span.end]} ({span.label})" for span in outcome.entities)
            yield "Entities", [(entities or "none", "")]
        if coverage and coverage.leaks:
            reasons = [f" ({leak.label}): {leak.reasoning}\n" for leak in coverage.leaks]
            reasons[-1] = reasons[-1].rstrip()
            pairs = zip(coverage.leaks, reasons, strict=True)
            yield "Leaks", [piece for leak, reason in pairs for piece in ((leak.value, "leak"), (reason, ""))]
        if outcome.objections:
            objections = (f"{text[o.span.start : o.span.end]} ({o.problem}): {o.reasoning}" for o in outcome.objections)
            yield "Disputed detections", [("\n".join(objections), "")]
        figures = coverage and f"entity {share(coverage.entity_coverage)}, verified {share(coverage.verified_coverage)}"
        yield "Coverage", [(figures or "not judged", "")]
        if outcome.error:
            yield "Error", [(outcome.error, "leak")]

    def _cells(self) -> Iterator[str]:
        for cell in self.outcome.document.cells:
            yield f"{cell.column}: {cell.value} -> {self.outcome.cells.get(cell.column, '(none)')}"

    def _highlighted(self) -> list[_Part]:
        outcome, text = self.outcome, self.outcome.document.text
        places = [place for leak in outcome.coverage.leaks for place in leak.occurrences] if outcome.coverage else []
        leaks, entities = [Stretch(*place, "leak") for place in places], stretches(outcome.entities, "entity")
        marked = MarkedText(text, entities + leaks if outcome.rewritten else leaks + entities)
        return [(text[one.start : one.end], one.kind) for one in marked.between(0, len(text))]


def _notebook_display() -> Callable[[object], None] | None:
    ipython = sys.modules.get("IPython")
    in_kernel = ipython is not None and hasattr(ipython.get_ipython(), "kernel")
    return importlib.import_module("IPython.display").display if in_kernel else None
