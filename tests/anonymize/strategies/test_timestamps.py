import re
from datetime import UTC, datetime, timedelta
from email.utils import parsedate_to_datetime

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from leakgauge.anonymize.mentions import Mention, RecordContext
from leakgauge.anonymize.strategies import Substitute
from leakgauge.measure.surrogates.rules import apply_rules
from leakgauge.model.outcomes import Pair
from support.replacing import KEY

FORMATS = [
    "%Y-%m-%dT%H:%M:%SZ",
    "%Y-%m-%d %H:%M:%S.%f+02:00",
    "%Y-%m-%d %H:%M:%S-07",
    "%a, %d %b %Y %H:%M:%S -0700 (PDT)",
    "%a %b %d %H:%M:%S +0000 %Y",
    "%a %b %d %H:%M:%S CEST %Y",
    "%a %b %d %Y %H:%M:%S GMT-0700 (Pacific Daylight Time)",
    "%d/%b/%Y:%H:%M:%S +0530",
    "%B %d, %Y %I:%M:%S %p EST",
    "%H:%M:%S UTC, %d.%m.%Y",
    "%Y-%m-%dT%H:%M:%S+01:00[Europe/Paris]",
    "%Y-%m-%d-%H.%M.%S.%f",
    "%Y-%m-%dT%H%M%SZ",
    "%a, %d %b %Y %H:%M:%S -0300 (-03)",
    "%d %b %Y %H:%M:%S +0300 (FET)",
    "%d.%m.%Y %H:%M:%S Uhr",
    "%Y年%m月%d日 %H時%M分%S秒",
]
CELL_FORMATS = [*FORMATS, "%Y%m%dT%H%M%SZ", "%Y%m%d%H%M%S"]
# May is long and short alike.
MOMENTS = st.datetimes(datetime(1990, 1, 1), datetime(2030, 1, 1)).filter(lambda one: one.month != 5)
SUBJECTS = st.integers(0, 500).map(str)


def moved(*values, subject, typed=True):
    mentions = [Mention("date", value, value if typed else None) for value in values]
    return Substitute().replace(mentions, RecordContext(" ".join(values), mentions, KEY, subject=subject))


def shift_of(old, new, form):
    parsed = datetime.strptime(new, form)
    assert not form.startswith("%a") or new.startswith(f"{parsed:%a}")
    return parsed - datetime.strptime(old, form)


def moves_the_time(shift):
    return timedelta(minutes=59) < shift % timedelta(days=1) < timedelta(hours=23, minutes=1) and shift.seconds % 60


@pytest.mark.parametrize("form", CELL_FORMATS)
@settings(max_examples=20)
@given(st.lists(MOMENTS, min_size=2, max_size=3), SUBJECTS, st.booleans())
def test_a_subjects_timestamps_move_to_another_time_and_keep_their_intervals_and_zone(form, moments, subject, typed):
    values = [f"{one:{form}}" for one in moments]
    (shift,) = {shift_of(one, moved(one, subject=subject, typed=typed)[0], form) for one in values}
    assert moves_the_time(shift)


@pytest.mark.parametrize("form", FORMATS)
def test_the_timestamps_of_a_text_keep_their_intervals_over_midnight(form):
    values = [f"{datetime(2019, 12, 31, 0, 10, 53) + timedelta(hours=hours):{form}}" for hours in (0, 23.5, 24)]
    (shift,) = {shift_of(*one, form) for one in zip(values, moved(*values, subject=None, typed=False), strict=True)}
    assert moves_the_time(shift)


@pytest.mark.parametrize("subject", [None, *"abcdef"])
def test_a_mails_date_stays_valid_and_the_time_in_its_text_follows(subject):
    sent = "Thu, 4 Oct 2001 03:26:53 -0700 (PDT)"
    mentions = [Mention("date", sent, sent), Mention("time", "03:26")]
    new, in_text = Substitute().replace(mentions, RecordContext("", mentions, KEY, subject=subject))

    assert new.endswith(" -0700 (PDT)")
    shift = parsedate_to_datetime(new) - parsedate_to_datetime(sent)
    assert moves_the_time(shift)
    assert in_text == f"{datetime(2001, 10, 4, 3, 26) + shift:%H:%M}"


@pytest.mark.parametrize("digits", ["", "123", ".123456", "123456789"])
def test_unix_time_moves_with_the_subjects_other_timestamps(digits):
    moment = datetime(2021, 3, 4, 23, 30, 5, tzinfo=UTC)
    written = f"{moment:%Y-%m-%dT%H:%M:%S}{digits and '.'}{digits.lstrip('.')}Z"
    unix, iso = moved(f"{moment.timestamp():.0f}{digits}", written, subject="s1")

    assert int(unix[:10]) == int(datetime.fromisoformat(iso).timestamp())
    assert unix[10:].lstrip(".") == iso[20:-1]
    assert not digits or unix[10:] != digits


@pytest.mark.parametrize("value", ["10:00-11:30", "10:00:00-11:30:00"])
def test_the_end_of_a_range_of_times_is_no_zone(value):
    assert "11:30" not in moved(value, subject="s1")[0]


@pytest.mark.parametrize("subject", [None, "s1"])
def test_a_birth_at_midnight_does_not_show_how_far_times_move(subject):
    born = [Mention("date_of_birth", "1990-06-21T00:00:00Z")]
    (new,) = Substitute().replace(born, RecordContext("", born, KEY, subject=subject))
    assert new.endswith("T00:00:00Z")
    assert new != born[0].value


def test_a_zone_after_minutes_stays():
    assert moved("2019-05-03 23:30 -07:00", subject="s1")[0].endswith(" -07:00")


def test_a_name_after_a_time_is_no_zone():
    assert not re.search("MATT|Vance", str(moved("10:00 MATT", "10:00:05 +0100 (Vance)", subject="s1")))


@pytest.mark.parametrize(
    ("second", "holds"), [("2020-05-02 01:10:07", True), ("2020-05-02 01:10:08", False), ("2020-05-01 01:10:07", False)]
)
def test_the_check_compares_timestamps_to_the_second(second, holds):
    pairs = [Pair("date", "2020-03-01 20:00:00", "2020-05-01 22:10:07"), Pair("date", "2020-03-01 23:00:00", second)]
    assert [one.passed for one in apply_rules(pairs) if one.check == "date_intervals"] == [holds]
