"""Requests to Presidio's routes, and a detector that finds what a test plants."""

import json
import re

from leakgauge import Span
from leakgauge.plugins import DetectorPlugin, Plugins

PLANTED = {
    "Ottilie Brandvold": ("person", 0.03),
    "Zoë Marchetti": ("person", 0.6),
    "Tromsø": ("city", 0.3),
    "Quarrytown": ("location", 0.5),
    "o.brandvold@fjordpost.no": ("email", 1.0),
    "http://81.2.69.142/home": ("url", 1.0),
    "welder": ("occupation", 0.9),
    "536-22-8726": ("ssn", 1.0),
    "QX-77120": ("identifier", 0.4),
    "4111 1111 1111 1112": ("identifier", 0.4),
}
BREAKS = "unreadable"


class Planted:
    """It fails on a text with the word in BREAKS."""

    version = "1"

    def detect(self, texts):
        if any(BREAKS in text for text in texts):
            raise ValueError(texts)
        return [
            [Span(*match.span(), *PLANTED[value]) for value in PLANTED for match in re.finditer(value, text)]
            for text in texts
        ]


PLUGINS = Plugins(DetectorPlugin(Planted()))


def post(client, path, **body):
    """With escapes, which can hold a lone surrogate."""
    return client.post(path, content=json.dumps(body), headers={"Content-Type": "application/json"})
