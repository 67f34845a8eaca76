"""A classifier is named by a folder, or by a Hugging Face id with an optional `@revision`."""

import os
import re
from typing import NamedTuple

DEFAULT = "default"
DEFAULT_JUDGE = "default-judge"

_HUB_NAME = re.compile(r"(?P<repo_id>\w[\w.-]*(?:/\w[\w.-]*)?)(?:@(?P<revision>\w[\w.+-]*(?:/\w[\w.+-]*)*))?")


class HubModel(NamedTuple):
    repo_id: str
    revision: str | None
    """A commit, a tag or a branch."""


def parse_hub_name(name: str) -> HubModel | None:
    match = _HUB_NAME.fullmatch(name)
    return HubModel(match["repo_id"], match["revision"]) if match else None


def is_same_model(first: str, second: str) -> bool:
    """Two revisions of one model count as the same, since they tend to miss the same values."""
    return _source(first) == _source(second)


def _source(name: str) -> str:
    if os.path.isdir(folder := os.path.expanduser(name)):  # noqa: PTH111, PTH112 (pathlib raises on an unknown ~user)
        return os.path.realpath(folder)
    hub_model = parse_hub_name(name)
    return hub_model.repo_id.casefold() if hub_model else name
