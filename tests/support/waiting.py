"""Wait for something that another process does."""

import time

PATIENCE = 240  # seconds


def eventually(find):
    deadline = time.monotonic() + PATIENCE
    while not (found := find()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.5)
    return found
