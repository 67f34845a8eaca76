"""`leakgauge.restore`, on tokens as an LLM hands them back."""

import pytest

from leakgauge import InputError, restore
from leakgauge.storage.key import key_from_secret
from support.replacing import anonymized

SECRET = "correct horse battery"
TOKEN = anonymized("encrypt", ("first_name", "Nora"), key=key_from_secret(SECRET))
BARE = TOKEN[1:-1]


@pytest.fixture(autouse=True)
def _key(monkeypatch):
    monkeypatch.setenv("LEAKGAUGE_KEY", SECRET)


@pytest.mark.parametrize(
    "changed",
    [
        *(f"{opening}{BARE}{closing}" for opening, closing in ("()", "<>", "{}", "【】", (r"\[", r"\]"), ("[ ", " ]"))),
        *(BARE, f"[{BARE}", TOKEN.lower(), TOKEN.upper(), TOKEN.title(), TOKEN.replace("_", r"\_")),
    ],
)
def test_a_changed_token_is_restored(changed):
    assert restore(f"Dear {changed}, hello") == "Dear Nora, hello"


@pytest.mark.parametrize("around", ["({})", "[{}]", "C:\\{}\\]", "**{}**", "a{}b", "[ {} ]"])
def test_what_stands_around_a_token_stays(around):
    assert restore(around.format(TOKEN)) == around.format("Nora")


def test_a_token_without_brackets_takes_none_from_the_sentence():
    assert restore(f"(ask {BARE}) [or {BARE}] _{BARE}_") == "(ask Nora) [or Nora] _Nora_"


def test_a_bad_token_raises_unless_it_is_allowed_to_stay():
    with pytest.raises(InputError, match="another key"):
        restore(TOKEN, key="another horse's battery")
    assert restore(f"{TOKEN[:40]} {TOKEN}", strict=False) == f"{TOKEN[:40]} Nora"
