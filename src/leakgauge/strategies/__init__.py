"""One replace strategy a file. Each has a `replace` function, listed in `leakgauge.anonymize.replace`."""
