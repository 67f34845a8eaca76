"""What all settings models share."""

from pydantic import BaseModel, ConfigDict


class Settings(BaseModel):
    """Rejects unknown keys, and keeps values out of errors: a deny list holds personal data."""

    model_config = ConfigDict(
        extra="forbid",
        frozen=True,
        hide_input_in_errors=True,
        use_attribute_docstrings=True,
        validate_by_name=True,
        validate_by_alias=True,
    )
