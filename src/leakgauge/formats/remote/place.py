"""A place in an fsspec file system, and errors that quote no file's name."""

import re
import shutil
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any, Self, cast

from leakgauge.errors import InputError, LeakgaugeError, SettingsError, TransientError
from leakgauge.formats.addresses import check_addresses, is_remote

_BLOCK = 2**23  # s3fs would hold 50 MB at a time
_TRANSFERS = 4
_SFTP = ("sftp", "ssh")
_EXTRAS = {
    **dict.fromkeys(("s3", "s3a"), "leakgauge[s3]"),
    **dict.fromkeys(_SFTP, "leakgauge[sftp]"),
    **dict.fromkeys(("gs", "gcs"), "gcsfs"),
    **dict.fromkeys(("az", "abfs"), "adlfs"),
}


@dataclass(frozen=True, repr=False)
class Place:
    fs: Any
    path: str

    def __truediv__(self, name: str) -> Self:
        return type(self)(self.fs, f"{self.path.rstrip('/')}/{name}")

    @property
    def transfers(self) -> int:
        """How many may go at once. Threads cannot share the one connection of SFTP or FTP."""
        return _TRANSFERS if self._is_object_store else 1

    def kind(self) -> str | None:
        """None if nothing is there. `exists` would say the same when the server is gone."""
        try:
            return str(self.fs.info(self.path)["type"])
        except FileNotFoundError as error:
            cause = error.__cause__  # fsspec's HTTP driver calls every failure a missing file
            is_from_web = isinstance(cause, TimeoutError) or type(cause).__module__.startswith("aiohttp")
            if cause and is_from_web and getattr(cause, "status", None) not in (404, 410):
                raise cause from None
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

    def open(self, mode: str = "rb") -> IO[bytes]:
        return cast(IO[bytes], self.fs.open(self.path, mode, block_size=_BLOCK))

    def download(self, target: Path) -> None:
        if "http" in self.fs.protocol:  # reading in blocks needs ranges, which not every web server has
            self.fs.get_file(self.path, str(target))
            return
        with self.open() as source, target.open("wb") as copy:
            shutil.copyfileobj(source, copy, _BLOCK)

    def upload(self, file: Path) -> None:
        with file.open("rb") as source:
            self._fill(source)

    def write(self, content: bytes) -> None:
        with self._appearing_whole() as path:
            self.fs.pipe_file(path, content)

    def copy_to(self, target: Self) -> None:
        """With all that it holds."""
        if self.kind() == "directory":
            for name in self.entries():
                (self / name).copy_to(target / name)
        elif self._is_object_store:
            self.fs.cp_file(self.path, target.path)
        else:  # SFTP cannot copy on the server
            with self.open() as source:
                target._fill(source)

    def move_to(self, target: Self) -> None:
        if self._is_object_store:
            self.copy_to(target)
            self.remove()
        else:
            self.fs.makedirs(target.path.rpartition("/")[0], exist_ok=True)
            self.fs.mv(self.path, target.path)

    def remove(self) -> None:
        with suppress(FileNotFoundError):
            if self.kind() != "directory":
                self.fs.rm_file(self.path)
                return
            self.fs.rm(self.path, recursive=True)
            if self._holds_files():  # s3fs ignores the keys that a bulk delete was refused
                raise SettingsError(
                    f"The earlier run's {self.path.rpartition('/')[2]}/ could not be deleted from the storage. "
                    "Allow deleting there, or delete it yourself, and run again."
                )

    def make_private_folder(self) -> None:
        """For its owner alone, where the storage has such modes."""
        if not self._is_object_store and hasattr(self.fs, "chmod"):
            self.fs.makedirs(self.path, exist_ok=True)
            self.fs.chmod(self.path, 0o700)

    def _holds_files(self) -> bool:
        return any(not is_folder or (self / name)._holds_files() for name, is_folder in self.entries().items())

    def _fill(self, source: IO[bytes]) -> None:
        with self._appearing_whole() as path, Place(self.fs, path).open("wb") as copy:
            shutil.copyfileobj(source, copy, _BLOCK)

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
    finally:
        if "sftp" in place.fs.protocol:
            place.fs.close()
    raise safe


def _locate(address: str) -> Place:
    import fsspec

    check_addresses(address)
    if not is_remote(address):
        return Place(fsspec.filesystem("file"), Path(address).expanduser().absolute().as_posix())
    protocol = address.rpartition("://")[0].rpartition("::")[2]
    if "::" in address and re.search(r"(?i)(?:^|::)(?:sftp|ssh)(?:://|::|$)", address):
        raise InputError("An SFTP address cannot be chained with ::, because its host key would go unchecked.")
    try:
        return _locate_sftp(address) if protocol in _SFTP else _locate_uncached(address)
    except LeakgaugeError:
        raise
    except ImportError:
        package = _EXTRAS.get(protocol, f"the package that fsspec needs for {protocol}")
        safe: LeakgaugeError = SettingsError(f"{protocol}:// needs a driver: install {package}.")
    except ValueError:
        safe = InputError(f"fsspec knows no address such as {protocol}://. A database is read as sql:TABLE.")
    except Exception as error:
        safe = _safe_error(address, error)
    raise safe


def _locate_uncached(address: str) -> Place:
    """A shared instance would answer from the listings of an earlier night."""
    import fsspec

    fs, path = fsspec.core.url_to_fs(address, skip_instance_cache=True)
    fs.dircache.use_listings_cache = False  # as an argument, some drivers would hand it on to their client
    return Place(fs, path)


def _locate_sftp(address: str) -> Place:
    from leakgauge.formats.remote.sftp import KnownHostFileSystem

    return Place(*KnownHostFileSystem.at(address))


def _safe_error(address: str, error: Exception) -> LeakgaugeError:
    kind = type(error).__name__
    if isinstance(status := getattr(error, "status", None), int) and status >= 400:
        kind = f"HTTP {status}"
        if status in (401, 403, 407):
            return SettingsError(f"Access to {address} is denied ({kind}).")
        if status < 500 and status not in (408, 429):
            return InputError(f"The server refuses the request for {address} ({kind}).")
    if isinstance(error, PermissionError) or "Credentials" in kind:
        return SettingsError(f"Access to {address} is denied: check the credentials in the environment.")
    if isinstance(error, FileNotFoundError):
        return InputError(f"{address}, its bucket or a file in it does not exist.")
    return TransientError(f"A transfer from or to {address} failed ({kind}). Check the server, and run again.")
