"""What one gate says about one run."""

from typing import NamedTuple


class GateResult(NamedTuple):
    gate: str
    passed: bool | None
    """None when there was nothing to compare with yet."""
    figure: float | None
    limit: float | None
    detail: str
