from pathlib import Path

import pytest

from leakgauge.measure.history.digests import digest_input


def digest_of(name, columns=("text",)):
    return digest_input(Path(name), columns)


@pytest.mark.parametrize(
    ("one", "other", "same"),
    [
        ("exports/*.csv", "./exports/../exports/*.csv", True),
        ("tickets-2026-01-31.csv", "tickets-2026-02-01.csv", True),
        ("20261231T0200/tickets.csv", "20270101T0200/tickets.csv", True),
        ("31.12.2026.csv", "1.1.2027.csv", True),
        ("exports/tickets*.csv", "exports/chats*.csv", False),
        ("a/tickets.csv", "b/tickets.csv", False),
        ("customer-1234.csv", "customer-5678.csv", False),
    ],
)
def test_an_input_is_known_by_its_name_without_the_date(one, other, same):
    assert (digest_of(one) == digest_of(other)) == same


def test_another_column_is_another_input():
    assert digest_of("tickets.csv", ["body"]) != digest_of("tickets.csv", ["subject"])


def test_a_guess_at_the_name_cannot_be_tested_without_the_history(monkeypatch, tmp_path):
    ours = digest_of("Nora Quist.csv")
    monkeypatch.setenv("LEAKGAUGE_HOME", str(tmp_path))
    assert digest_of("Nora Quist.csv") != ours
