"""How one copy of the service is set up, besides the settings of its pipeline."""

from dataclasses import dataclass, field
from pathlib import Path


@dataclass(frozen=True)
class ServiceOptions:
    secret: str | None = field(default=None, repr=False)
    max_request_bytes: int = 2**20
    max_queue: int = 64
    """Requests that wait or are being worked on."""
    sample_to: Path | None = None
    sample_share: float = 0.01
    sample_days: int = 7
