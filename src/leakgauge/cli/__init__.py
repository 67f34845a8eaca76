"""The `leakgauge` command. Each command imports what it needs when it runs, so that `--help` answers at once."""

from leakgauge.cli.app import main

__all__ = ["main"]
