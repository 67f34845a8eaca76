import json
from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from leakgauge.errors import SettingsError
from leakgauge.settings import RunSettings, load_settings

YAML = """\
text_column: body
data_summary: Café tickets 🙂
min_coverage: 0.90
repair: true
strategy:
  kind: mask
  keep_last: 4
"""
VALUES = {
    "text_column": "body",
    "data_summary": "Café tickets 🙂",
    "min_coverage": 0.9,
    "repair": True,
    "strategy": {"kind": "mask", "keep_last": 4},
}
AS_SAVED = {
    "clean": YAML,
    "versioned": "---\nformat_version: 1\n" + YAML,
    "windows": YAML.replace("\n", "\r\n").encode("utf-8-sig"),
    "utf-16": YAML.encode("utf-16"),
    "old mac": YAML.replace("\n", "\r"),
    "key spelling": YAML.replace("text_column", "Text Column").replace("min_c", "--min-c"),
    "value spelling": YAML.replace("true", "Yes") + "matching: Position",
    "emptied list": YAML + "allow:\n#  - Acme\n",
    "json": json.dumps(VALUES, separators=(",", ":")),
    "json with tabs": json.dumps(VALUES, indent="\t"),
}


@pytest.fixture
def load(tmp_path):
    def settings(content):
        (tmp_path / "s.yaml").write_bytes(content.encode() if isinstance(content, str) else content)
        return load_settings(tmp_path / "s.yaml")

    return settings


@pytest.mark.parametrize("form", AS_SAVED)
def test_settings_as_people_save_them_are_the_same(load, form):
    assert load(AS_SAVED[form]) == RunSettings(**VALUES)


def test_names_that_yaml_would_convert_stay_text(load):
    names = ("no", "007", "None", "null", "true", "1.10", "2024-03-01", "12:30", "Zoë")
    settings = load(f"allow: [{', '.join(names)}]\nsheet: 2024\nid_column: no\ndata_summary: 1.5".encode("cp1252"))
    assert (settings.allow, settings.sheet, settings.id_column, settings.data_summary) == (names, "2024", "no", "1.5")


@given(st.from_regex(r"[-+]?[0-9][0-9_.:eEx-]{0,24}[0-9]|[yY]es|No|ON|True|Null|NaN|\.inf", fullmatch=True))
def test_a_value_that_looks_like_a_number_or_a_keyword_is_read_as_it_is_written(load, value):
    settings = load(f"series: {value}\nallow:\n- {value}\nlabel_aliases:\n  {value}: person")
    assert (settings.series, *settings.allow, *settings.label_aliases) == (value, value, value)


def test_a_number_serves_as_the_text_of_a_nested_setting(load):
    assert load("strategy: {kind: mask, character: 0}").strategy.character == "0"


def test_the_users_own_keys_keep_their_spelling_and_anchors_work(load):
    settings = load("label_aliases: &a {Client-Name: person}\nstrategy: {<<: {kind: mask, keep_last: 1}, keep_last: 2}")
    assert (settings.label_aliases, settings.strategy.keep_last) == ({"Client-Name": "person"}, 2)


ALIAS_BOMB = "a0: &a0 [Nora, Nora]\n" + "".join(f"a{n + 1}: &a{n + 1} [{f'*a{n}, ' * 9}]\n" for n in range(20))
FAULTS = [
    ("deny: [Nora]\ndeny: [Omar]", "line 2, repeats a key"),
    ("allow: &a [Nora]\ndeny:\n  person: [Nora]\n  person: *a", "line 4, repeats a key"),
    ("deny: [Nora]\nDeny: [Omar]", "given twice"),
    ("deny:\n \xa0- Nora\n \xa0- Omar", "line 2, starts with a no-break space"),
    ("deny:\n  -\xa0Nora\n  -\xa0Omar", "line 2, starts with a no-break space"),
    ('{"deny": [\n  // ours\n  "Nora"]}', "line 2, starts with a no-break space or with //"),
    ("deny:\n  - Omar\n\t- Nora", "line 3, is not valid"),
    ("deny:\xa0Nora\nrepair: true", "line 1, has a no-break space after"),
    ("```yaml\ndeny: [Nora]\n```", "line 1, is a Markdown fence"),
    ("deny:\n- Omar\nNora:", "A setting is not known"),
    ('sheet: a\ndata_summary: "Nora\nrepair: true', "line 2, is not valid"),
    ("sheet: a\ndata_summary: Nora: x", "line 2, is not valid"),
    ('sheet: "C:\\Nora\\q"', "backslash"),
    ("sheet: a\nid_column: Nora\x07", "is not valid"),
    ("sheet: !!python/name:Nora", "line 1, is not valid"),
    ("sheet: !!int Nora", "is not valid"),
    ("sheet: &Nora [*Nora]", "limit of 1,000,000 values"),
    ("sheet: a\n---\nsheet: Nora", "line 2, is not valid"),
    ("- Nora", "key: value"),
    ("format_version: 2", "newer leakgauge"),
    (ALIAS_BOMB, "1,000,000 values, counting its aliases"),
    (ALIAS_BOMB + "? *a20\n: Nora", "has a key that is not text"),
    ("deny:\n" + "- Nora\n" * 800_000, "larger than the limit of 5,000,000 bytes"),
    ("sheet: " + "[" * 500 + "]" * 500, "nested deeper"),
    ("entity_labels: [Nora]\nlabels: [Nora]", "labels does not go with"),
    ("stratgy: Nora", "'stratgy' is not known; did you mean 'strategy'"),
    ("strategy: {kind: mask, keep_lst: Nora}", "under strategy is not known; did you mean 'keep_last'"),
    ("label_strategies: {email: {kind: mask, Nora Quill: 1}}", "A setting under label_strategies is not known"),
    ("strategy: Nora", "strategy must be one of 'redact'"),
    ("matching: Nora", "matching must be 'position' or 'value'"),
    ("batch_size: Nora", "batch_size must be a valid integer.$"),
    ("deny: {Nora: [a, [b]]}", r"deny \(item 2\) must be a valid string"),
    ("encoding: Nora", "encoding must name a text encoding"),
    ("delimiter: Nora", "delimiter must be one character"),
    ("OpenAI API key: Nora", "keys come from the environment"),
]


@pytest.mark.parametrize(("content", "message"), FAULTS, ids=[message for _, message in FAULTS])
def test_a_fault_gets_one_sentence_that_repeats_no_value(load, content, message):
    with pytest.raises(SettingsError, match=message) as raised:
        load(content)
    assert "Nora" not in str(raised.value)
    assert "\n" not in str(raised.value)
    assert raised.value.__context__ is None or "Nora" not in str(raised.value.__context__)


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(SettingsError, match=r"none\.yaml does not exist"):
        load_settings(tmp_path / "none.yaml")


PIECES = [*YAML.split(), *"\n\t :-[]{},\"'&*!|>#?%\\\0", "<<: ", "---\n", "\n  ", "&a ", "*a ", '"\\ud800"', "deny: "]


@given(st.lists(st.sampled_from(PIECES), max_size=14).map("".join) | st.binary(max_size=20))
def test_any_file_gives_settings_or_our_own_error(load, content):
    with suppress(SettingsError):
        assert isinstance(load(content), RunSettings)
