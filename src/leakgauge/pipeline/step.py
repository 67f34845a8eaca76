"""One step of the pipeline, with the checks and the failure handling that all steps share."""

import errno
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

from leakgauge.errors import FATAL_ERRORS, RecordError, StepError, describe
from leakgauge.model.outcomes import Failure, Outcome
from leakgauge.pipeline.context import Context
from leakgauge.pipeline.schemas.batch import Batch, Rows
from leakgauge.pipeline.schemas.rows import failure_rows, read_outcomes
from leakgauge.pipeline.schemas.validation import validate


@dataclass(frozen=True)
class Step:
    name: str
    writes: tuple[str, ...]
    """Its frames. The first has a row for each record that came through."""
    applies_to: Callable[[Outcome], bool]
    """Whether a record has come far enough for this step."""
    fingerprint: Callable[[Context], object]
    """The settings and models that shape its result, as JSON."""
    compute: Callable[[Context, Sequence[Outcome]], Iterable[Rows]]

    def run(self, context: Context, batch: Batch) -> Batch:
        """The step's own frames, in which each due record has either a result or a failure."""
        validate(batch)
        due = [outcome for outcome in read_outcomes(batch) if self.applies_to(outcome)]
        return self._frames(self._compute_bisecting_failures(context, batch, due))

    def _compute_bisecting_failures(self, context: Context, batch: Batch, due: Sequence[Outcome]) -> list[Rows]:
        """Halve a batch that raises, until the record at fault stands alone."""
        try:
            parts = list(self.compute(context, due)) if due else []
            self._check(batch, self._frames(parts), due)
        except FATAL_ERRORS:
            raise
        except Exception as error:
            if len(due) <= 1 or (isinstance(error, RecordError) and error.whole_batch):
                return [failed(self.name, outcome, error) for outcome in due]
        else:
            return parts
        middle = len(due) // 2
        return self._compute_bisecting_failures(context, batch, due[:middle]) + self._compute_bisecting_failures(
            context, batch, due[middle:]
        )

    def _frames(self, parts: Iterable[Rows]) -> Batch:
        return Batch.of((*self.writes, "failures"), parts)

    def _check(self, batch: Batch, result: Batch, due: Sequence[Outcome]) -> None:
        validate(Batch.join([batch, result]), result.frames)
        passed, lost = result.keys(self.writes[0]), result.keys("failures")
        if passed & lost or passed | lost != {outcome.document.key for outcome in due}:
            raise StepError("the record was lost between steps")


def failed(step: str, outcome: Outcome, error: Exception) -> Rows:
    transient = isinstance(error, RecordError) and error.transient
    return failure_rows(Failure(outcome.document.key, step, describe(error), transient))


def transient_reasons(result: Batch) -> list[str]:
    """One for each record that trying again might mend."""
    return [reason for _, _, reason, transient in result.rows("failures") if transient]


def is_transient(error: OSError) -> bool:
    """What a network drive does now and then. A full disk or a missing file stays as it is."""
    return isinstance(error, TimeoutError | ConnectionError) or error.errno in (errno.EAGAIN, errno.EIO, errno.ESTALE)


def is_readable(outcome: Outcome) -> bool:
    return outcome.document.error is None


def is_anonymized(outcome: Outcome) -> bool:
    return outcome.anonymized_text is not None
