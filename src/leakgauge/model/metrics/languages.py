"""The languages of a run's text."""

from pydantic import Field

from leakgauge.model.metrics.base import MetricsModel

# Less may be a quotation, or a passage that was misread.
_MIN_SHARE_TO_WARN = 0.02


class LanguageShares(MetricsModel):
    languages: dict[str, float] = Field(default_factory=dict)
    """The share of all characters, by ISO 639 code, the largest first. Code and very short records are in none."""
    unsupported_languages: list[str] = Field(default_factory=list)
    """Those of `languages` that the bundled rules and models do not fully cover. `und` is any that has no name here."""

    @property
    def unsupported_share(self) -> float | None:
        """None if no text has a language that can be told."""
        return sum((self.languages[code] for code in self.unsupported_languages), 0.0) if self.languages else None

    @property
    def language_warnings(self) -> list[str]:
        if (share := self.unsupported_share or 0) < _MIN_SHARE_TO_WARN:
            return []
        names = ", ".join("unidentified" if code == "und" else code for code in self.unsupported_languages[:5])
        return [
            f"{share:.0%} of the text is in a language that is not supported ({names}). "
            "The bundled detector and judge miss more there, so the figures may flatter it."
        ]
