"""Messages advise flags, which a run that was started from the UI does not have."""

import re

from prefect.context import FlowRunContext

from leakgauge.formats.settings import InputSettings
from leakgauge.settings import SETTING_NAMES

# With the placeholder for its value, as in `--spans FILE`.
_FLAG = re.compile(r"(?<![^\s(])--([a-z][a-z0-9-]*)(?![\w/]|\.\w)(?: (?:NAME|FILE|DIR)(?:=\w+)?\b)?")
_PARAMETERS = {"map": "label_aliases", "labels": "entity_labels"}


def in_form_terms(message: str) -> str:
    """In a deployment's run, name the form's field for each flag. Any other run keeps the flags."""
    context = FlowRunContext.get()
    if not (context and context.flow and context.flow_run and context.flow_run.deployment_id):
        return message
    titles = {name: field["title"] for name, field in context.flow.parameters.properties.items()}
    return name_fields(message, titles)


def name_fields(message: str, titles: dict[str, str]) -> str:
    def field_for(flag: re.Match[str]) -> str:
        name = flag[1].replace("-", "_")
        if title := titles.get(name) or titles.get(_PARAMETERS.get(name, "")):
            return f'"{title}"'
        for holder, keys in (("more_settings", SETTING_NAMES), ("input_settings", InputSettings.model_fields)):
            if holder in titles and name in keys:
                return f'{name} (under "{titles[holder]}")'
        return flag[0]

    return _FLAG.sub(field_for, message)
