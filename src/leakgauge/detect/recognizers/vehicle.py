"""Number plates and vehicle identification numbers."""

from leakgauge.text.languages import ALL_LANGUAGES
from leakgauge.text.patterns import LIKELY, ONLY_IN_CONTEXT, PatternRecognizer

_CONTEXT = ALL_LANGUAGES.vehicle_context

VEHICLE = (
    PatternRecognizer(
        "license_plate",
        r"\b(?:[A-Z]{2}[0-7]\d [A-Z]{3}|[A-Z]{2}-\d{3}-[A-Z]{2})\b(?!-| ?\d)",  # United Kingdom, France
        LIKELY,
        _CONTEXT,
        min_digits=2,
        margin=4,
    ),
    PatternRecognizer(
        "license_plate",
        r"\b(?:\d[A-Z]{3}\d{3}|[A-Z]{3}-?\d{3,4}|[A-Z]{1,3}-[A-Z]{1,2}[ -]\d{2,4}|[A-Z]{2} ?\d\d ?[A-Z]{1,3} ?\d{4})\b",
        ONLY_IN_CONTEXT,
        _CONTEXT,
        min_digits=2,
        margin=8,
    ),
    PatternRecognizer(
        "license_plate",
        r"\b(?=\d{0,12}[A-Z])[A-HJ-NPR-Z0-9]{13}\d{4}\b",
        LIKELY,
        "vin chassis vehicle",
        min_digits=4,
    ),
)
