"""A place in an fsspec file system, and errors that quote no file's name."""

import shutil
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

from leakgauge.config.addresses import check_addresses, is_remote
from leakgauge.errors import InputError, LeakgaugeError, SettingsError, TransientError

_BLOCK = 2**23  # s3fs would hold 50 MB at a time
_EXTRAS = {"s3": "leakgauge[s3]", "s3a": "leakgauge[s3]", "gs": "gcsfs", "gcs": "gcsfs", "az": "adlfs", "abfs": "adlfs"}


@dataclass(frozen=True, repr=False)
class Place:
    fs: Any
    path: str

    def __truediv__(self, name: str) -> Self:
        return type(self)(self.fs, f"{self.path.rstrip('/')}/{name}")

    def kind(self) -> str | None:
        """None if nothing is there. `exists` would say the same when the server is gone."""
        try:
            return str(self.fs.info(self.path)["type"])
        except FileNotFoundError:
            return None

    def entries(self) -> dict[str, bool]:
        """Each name in this folder, and whether it is a folder."""
        try:
            listed = self.fs.ls(self.path, detail=True)
        except FileNotFoundError:
            return {}
        prefix, entries = f"{self.path.rstrip('/')}/", {}
        for entry in listed:
            name, is_folder = entry["name"].removeprefix(prefix).rstrip("/"), entry["type"] == "directory"
            if not entry["name"].startswith(prefix) or not (name or (is_folder and entry["name"] != prefix)):
                continue  # the empty object that stands for the folder itself
            if name in ("", ".", "..") or "/" in name or name in entries:
                raise InputError("The storage holds a name that no file could have, such as one with // or /../ in it.")
            entries[name] = is_folder
        return entries

    def read(self) -> bytes | None:
        try:
            return bytes(self.fs.cat_file(self.path))
        except FileNotFoundError:
            return None

    def download(self, target: Path) -> None:
        if "http" in self.fs.protocol:  # reading in blocks needs ranges, which not every web server has
            self.fs.get_file(self.path, str(target))
            return
        with self.fs.open(self.path, "rb", block_size=_BLOCK) as source, target.open("wb") as copy:
            shutil.copyfileobj(source, copy, _BLOCK)

    def upload(self, file: Path) -> None:
        with self._appearing_whole() as path, file.open("rb") as source:  # noqa: SIM117
            with self.fs.open(path, "wb", block_size=_BLOCK) as copy:
                shutil.copyfileobj(source, copy, _BLOCK)

    def write(self, content: bytes) -> None:
        with self._appearing_whole() as path:
            self.fs.pipe_file(path, content)

    def copy_to(self, target: Self) -> None:
        """With all that it holds."""
        if self.kind() == "directory":
            for name in self.entries():
                (self / name).copy_to(target / name)
            return
        with target._appearing_whole() as path:
            self.fs.cp_file(self.path, path)

    def move_to(self, target: Self) -> None:
        if self._is_object_store:
            self.copy_to(target)
            self.remove()
        else:
            self.fs.makedirs(target.path.rpartition("/")[0], exist_ok=True)
            self.fs.mv(self.path, target.path)

    def remove(self) -> None:
        with suppress(FileNotFoundError):
            if self.kind() == "directory":
                self.fs.rm(self.path, recursive=True)
            else:
                self.fs.rm_file(self.path)

    @property
    def _is_object_store(self) -> bool:
        """There an object appears whole, and making a folder would create a bucket."""
        return bool(self.fs.async_impl)

    @contextmanager
    def _appearing_whole(self) -> Iterator[str]:
        if self._is_object_store:
            yield self.path
            return
        folder = self.path.rpartition("/")[0]
        self.fs.makedirs(folder, exist_ok=True)
        draft = f"{folder}/.leakgauge-{uuid.uuid4().hex}.part"
        yield draft
        self.fs.mv(draft, self.path)


@contextmanager
def open_place(address: str) -> Iterator[Place]:
    """Takes a local path too. The drivers' own errors quote names, endpoints and keys."""
    place = _locate(address)
    try:
        yield place
        return
    except LeakgaugeError:
        raise
    except Exception as error:
        safe = _safe_error(address, error)
    raise safe


def _locate(address: str) -> Place:
    import fsspec

    check_addresses(address)
    if not is_remote(address):
        return Place(fsspec.filesystem("file"), Path(address).expanduser().absolute().as_posix())
    protocol = address.rpartition("://")[0].rpartition("::")[2]
    try:
        # A shared instance would answer from the listings of an earlier night.
        return Place(*fsspec.core.url_to_fs(address, skip_instance_cache=True, use_listings_cache=False))
    except ImportError:
        package = _EXTRAS.get(protocol, f"the package that fsspec needs for {protocol}")
        safe: LeakgaugeError = SettingsError(f"{protocol}:// needs a driver: install {package}.")
    except ValueError:
        safe = InputError(f"fsspec knows no address such as {protocol}://. A database is read as sql:TABLE.")
    except Exception as error:
        safe = _safe_error(address, error)
    raise safe


def _safe_error(address: str, error: Exception) -> LeakgaugeError:
    kind = type(error).__name__
    if isinstance(error, PermissionError) or "Credentials" in kind:
        return SettingsError(f"Access to {address} is denied: check the credentials in the environment.")
    if isinstance(error, FileNotFoundError):
        return InputError(f"{address}, its bucket or a file in it does not exist.")
    return TransientError(f"A transfer from or to {address} failed ({kind}). Check the server, and run again.")
