"""How one copy of the service is set up, besides the settings of its pipeline."""

from dataclasses import dataclass, field
from pathlib import Path

SECRET_VARIABLE = "LEAKGAUGE_API_SECRET"


@dataclass(frozen=True)
class ServiceOptions:
    secret: str | None = field(default=None, repr=False)
    max_request_bytes: int = 2**20
    max_queue: int = 256
    """Requests that wait or are being worked on."""
    body_seconds: float = 30
    """The time in which a request's body must arrive."""
    sample_to: Path | None = None
    sample_share: float = 0.01
    sample_days: int = 7

    @property
    def max_held_bytes(self) -> int:
        """Of all the requests that are not yet answered."""
        return 16 * self.max_request_bytes
