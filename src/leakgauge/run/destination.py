"""Where a run's results go. They are always written to a local folder first."""

import re
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from leakgauge.errors import SettingsError
from leakgauge.formats.addresses import check_addresses, is_remote, is_sql, join
from leakgauge.formats.remote.transfer import check_remote_folder, upload_run
from leakgauge.review.folder import read_metrics
from leakgauge.storage.files import home, private_folder
from leakgauge.storage.hashing import digest
from leakgauge.storage.run_folder import PRIVATE, check_run_folder, remove_private


@dataclass(frozen=True)
class Destination:
    folder: Path
    remote: str | None = None
    """Gets everything but private/."""
    remote_private: str | None = None
    """Gets everything. The local folder then keeps no private/."""

    @classmethod
    def of(cls, out: str | Path, private_out: str | None = None, subfolder: str = "") -> Self:
        check_addresses(out)
        if is_sql(out):
            raise SettingsError("--out is a folder, for the figures and the report. Name a table with --out-table.")
        if not is_remote(out):
            if private_out:
                raise SettingsError("--private-out goes with a remote --out. A local one holds private/ itself.")
            return cls(Path(out, subfolder).expanduser().absolute())
        remote = join(str(out), subfolder).rstrip("/")
        if private_out and not is_remote(private_out):
            return cls(Path(private_out, subfolder).expanduser().absolute(), remote)
        base = str(out).rstrip("/")
        name = f"{re.sub(r'[^A-Za-z0-9]+', '-', base)[:60]}-{digest(base)[:8]}"
        remote_private = join(private_out, subfolder).rstrip("/") if private_out else None
        return cls(home() / "runs" / name / subfolder, remote, remote_private)

    @property
    def address(self) -> str:
        """Where `metrics.json` says that the run is finished."""
        return self.remote or str(self.folder)

    def check(self, given: str | Path) -> None:
        check_run_folder(self.folder, [])
        for address in filter(None, (self.remote, self.remote_private)):
            check_remote_folder(address, str(given) if is_remote(given) else None)
            private_folder(self.folder)

    def upload(self) -> None:
        """The output of a run that failed a gate never goes to --out, where others would take it for released."""
        with_output = bool(self.remote) and not self._failed_a_gate()
        if self.remote_private:
            is_apart = self.remote_private != self.remote
            upload_run(self.folder, self.remote_private, with_private=True, with_output=with_output or is_apart)
            remove_private(self.folder)
        if self.remote and self.remote != self.remote_private:
            upload_run(self.folder, self.remote, with_private=False, with_output=with_output)

    def describe(self, name: str = "") -> str:
        """For a remote run, or for one of its outputs."""
        private = join(self.remote_private or str(self.folder), f"{name}/{PRIVATE}".lstrip("/"))
        results = f"The results are in {join(self.address, name)}"
        if self._failed_a_gate():
            results = (
                f"A gate failed, so only the figures and the report are in {join(self.address, name)}, "
                f"and the output stays in {self.folder / name}"
            )
        return f"{results}. What holds personal data is in {private}"

    def _failed_a_gate(self) -> bool:
        return read_metrics(self.folder).gates.failed
