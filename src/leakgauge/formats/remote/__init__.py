"""Object storage, and any other file system that fsspec knows."""
