"""A separate package with a detector and a judge, laid out as pip installs one."""

import sys
import uuid

from leakgauge import plugins

SOURCE = """
import re
from pathlib import Path

from leakgauge import Candidate, Span

CALLS = Path(__file__).with_name("calls.txt")


def note(role):
    with CALLS.open("a") as calls:
        print(role, file=calls)


class Orders:
    version = {detector_version!r}

    def detect(self, texts):
        note("detector")
        return [[Span(*match.span(), "CUSTOMER_ID") for match in re.finditer(r"ORD-\\d+", text)] for text in texts]


class Numbers:
    version = {judge_version!r}

    def find(self, texts):
        note("judge")
        return [[Candidate(value, "ID") for value in re.findall(r"\\d{{5,}}", text)] for text in texts]


numbers = Numbers()
"""
ENTRY_POINTS = """
[leakgauge.detectors]
orders = {module}:Orders
broken = {module}_that_is_missing:Orders

[leakgauge.judges]
numbers = {module}:numbers
"""


class PluginPackage:
    def __init__(self, folder):
        self.folder = folder
        (folder / "order_plugins-1.0.dist-info").mkdir(parents=True)
        (folder / "order_plugins-1.0.dist-info/METADATA").write_text("Name: order-plugins\nVersion: 1.0\n")

    def install(self, detector_version="1", judge_version="1"):
        """Each install is seen as a new process would see it."""
        module = f"order_plugins_{uuid.uuid4().hex}"
        source = SOURCE.format(detector_version=detector_version, judge_version=judge_version)
        (self.folder / f"{module}.py").write_text(source)
        (self.folder / "order_plugins-1.0.dist-info/entry_points.txt").write_text(ENTRY_POINTS.format(module=module))
        sys.path_importer_cache.pop(str(self.folder), None)
        plugins._loaded.clear()

    def take_calls(self):
        """The roles that were called since the last look."""
        calls = self.folder / "calls.txt"
        roles = set(calls.read_text().split()) if calls.exists() else set()
        calls.unlink(missing_ok=True)
        return roles
