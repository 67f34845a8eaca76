"""Settings, as pydantic models. This package imports nothing heavy, so bad settings fail at once."""
