"""Lets cleanup run when the process is told to stop."""

import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager

_STOP_SIGNALS = [getattr(signal, name) for name in ("SIGTERM", "SIGHUP", "SIGQUIT") if hasattr(signal, name)]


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
