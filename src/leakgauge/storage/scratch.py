"""Cleanup that has to happen however the process ends."""

import shutil
import signal
import subprocess
import sys
import tempfile
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout

from leakgauge.storage.files import home, private_folder

_IN_USE = ".in-use"
# Its input ends when the parent does, even by SIGKILL.
_WATCHER = "import shutil, sys; sys.stdin.read(); shutil.rmtree(sys.argv[1], ignore_errors=True)"
_STOP_SIGNALS = [getattr(signal, name) for name in ("SIGTERM", "SIGHUP", "SIGQUIT") if hasattr(signal, name)]


@contextmanager
def scratch_folder() -> Iterator[Path]:
    """An owner-only folder for copies of the source data. It does not outlive its process."""
    remove_abandoned_scratch()
    root = _root()
    with FileLock(root / ".lock"):  # or another run would take the new folder for an abandoned one
        folder = Path(tempfile.mkdtemp(dir=root))
        in_use = FileLock(folder / _IN_USE, thread_local=False)
        in_use.acquire()
    command = [sys.executable, "-I", "-S", "-c", _WATCHER, str(folder)]
    quiet = subprocess.DEVNULL
    watcher = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=quiet, stderr=quiet, start_new_session=True)
    try:
        yield private_folder(folder / "data")
    finally:
        shutil.rmtree(folder, ignore_errors=True)
        in_use.release()
        watcher.kill()
        watcher.communicate()


def remove_abandoned_scratch() -> None:
    """For when the watcher died too, as with the whole machine."""
    root = _root()
    with FileLock(root / ".lock"):
        for folder in filter(Path.is_dir, root.iterdir()):
            with suppress(Timeout, FileNotFoundError), FileLock(folder / _IN_USE, timeout=0):
                shutil.rmtree(folder, ignore_errors=True)


def _root() -> Path:
    return private_folder(home() / "scratch")


@contextmanager
def exit_on_stop_signals() -> Iterator[None]:
    """Raise SystemExit where a signal would end the process at once. One that is handled or ignored stays so."""
    is_main = threading.current_thread() is threading.main_thread()
    replaced = [one for one in _STOP_SIGNALS if is_main and signal.getsignal(one) == signal.SIG_DFL]

    def stop(number: int, frame: object) -> None:
        for one in replaced:  # a second signal must not cut the cleanup short
            signal.signal(one, signal.SIG_IGN)
        raise SystemExit(128 + number)

    try:
        for one in replaced:
            signal.signal(one, stop)
        yield
    finally:
        for one in replaced:
            signal.signal(one, signal.SIG_DFL)
