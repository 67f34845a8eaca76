"""Finds the records and the texts that lie inside a JSON object."""

from collections.abc import Iterator, Mapping

from leakgauge.errors import InputError
from leakgauge.formats import gold, names
from leakgauge.formats.gold.mentions import looks_like_a_span
from leakgauge.formats.settings import InputSettings

Cells = Mapping[str, object]

TITLE_OR_RECORD = (
    "has a text of its own and more text in the objects inside it; to read those, give their path, "
    "as in --text-column items.text, and to read the outer text alone, give --format jsonl"
)


def text_name(cells: Cells, settings: InputSettings) -> str | None:
    return names.first_present(cells, settings.text_column or gold.TEXT_COLUMNS)


def wrapped_records(cells: Cells, settings: InputSettings, file: str) -> list[object] | None:
    """The records of an object without a text of its own, such as the reply {"count": 2, "results": [...]}."""
    lists = [
        value
        for key, value in cells.items()
        if isinstance(value, list)
        and any(isinstance(item, dict) and text_name(item, settings) for item in value)
        and not gold.holds_spans(key, value)
    ]
    if len(lists) > 1:
        raise InputError(f"{file} holds {len(lists)} lists of records; save each as a file of its own.")
    return lists[0] if lists else _records_at_path(cells, settings)


def _records_at_path(cells: Cells, settings: InputSettings) -> list[object] | None:
    """For a text column such as items.text. Each item's text goes by that whole name."""
    paths = {name.rpartition(".")[0] for name in settings.text_column}
    found = names.cell(cells, paths.pop()) if len(paths) == 1 else None
    items = list(found.values()) if isinstance(found, dict) else found if isinstance(found, list) else []
    renamed = {names.fold(name.rpartition(".")[2]): name for name in settings.text_column}
    if not any(names.fold(key) in renamed for item in items if isinstance(item, dict) for key in item):
        return None
    return [
        {renamed.get(names.fold(key), key): value for key, value in item.items()} if isinstance(item, dict) else item
        for item in items
    ]


def may_be_a_wrapper(cells: Cells, settings: InputSettings) -> bool:
    """Whether an object's own text may be only a title. With an id, gold or most of the text, it is a record."""
    id_names = [*filter(None, [settings.id_column]), *gold.ID_COLUMNS]
    if names.first_present(cells, id_names) or any(gold.holds_spans(key, value) for key, value in cells.items()):
        return False
    own = names.cell(cells, text_name(cells, settings) or "text")
    return sum(map(len, nested_texts(cells, settings))) > (len(own) if isinstance(own, str) else 0)


def nested_texts(cells: Cells, settings: InputSettings) -> Iterator[str]:
    """The unread texts at any depth. Spans and tokens have a text field too, but only repeat the record's own."""
    inner = {key: value for key, value in cells.items() if isinstance(value, list | dict)}
    if not inner:
        return
    read = settings.text_column or [text_name(cells, settings) or "text"]
    holders = [names.cell(cells, name.rpartition(".")[0]) for name in read if "." in name]
    wanted = {name.rpartition(".")[2] for name in settings.text_column} or gold.TEXT_COLUMNS
    waiting: list[object] = [
        value
        for key, value in inner.items()
        if key != "tokens" and not names.matches(settings.keep, key) and not gold.holds_spans(key, value)
    ]
    while waiting:
        value = waiting.pop()
        if isinstance(value, list):
            waiting += value
        elif isinstance(value, dict) and not looks_like_a_span(value):
            waiting += value.values()
            texts = (text for name in wanted if isinstance(text := names.cell(value, name), str))
            if not any(value is holder for holder in holders) and (found := next(texts, "")):
                yield found
