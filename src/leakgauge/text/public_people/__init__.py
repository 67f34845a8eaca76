"""Widely known people and characters. The text files beside this one list them, one name a line."""

from leakgauge.text.public_people.names import public_names_in

__all__ = ["public_names_in"]
