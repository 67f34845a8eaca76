import re
from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

from leakgauge.anonymize.strategies import Generalize
from leakgauge.text.languages import ALL_LANGUAGES
from leakgauge.text.regions import SPARSE_ZIP_AREAS
from support.replacing import anonymized

SAFE_HARBOR = Generalize(safe_harbor=True)
EITHER = st.sampled_from([Generalize(), SAFE_HARBOR])
REDACTED = re.compile(r"\[REDACTED_[A-Z_]+\]")
THIS_YEAR = date.today().year


@pytest.mark.parametrize(
    ("label", "value", "expected"),
    [
        *(
            ("date", value, "2021")
            for value in (
                *("3 May 2021", "Monday, May 3rd, 2021", "05/03/2021", "2021-05-03T10:15:00.1999+02:00"),
                *("3. März 2021", "3 de mayo de 2021", "1er août 2021", "2021年5月3日", "the third of May 2021"),
                *(
                    "Montag, den 3. Okt. 2021",
                    "lunedì 1° maggio 2021",
                    "3 t/m 5 mrt 2021",
                    "terça-feira, 3 de out de 2021",
                ),
            )
        ),
        ("date", "3 May 1921", "1921"),
        ("age", "47", "40-49"),
        ("age", "forty-seven years old", "40-49"),
        ("age", "18 months", "0-9"),
        ("age", "89", "80-89"),
        ("age", "90", "90+"),
        ("age", "94 Jahre", "90+"),
        ("age", "one hundred and two", "90+"),
        *(
            ("age", value, "90+")
            for value in (
                *("quatre-vingt-douze ans", "zweiundneunzigjährige", "noventa y dos años", "novantaduenne"),
                *("tweeënnegentig jaar oud", "cento e dois anos de idade", "93-jarige"),
            )
        ),
        *(
            ("age", value, "70-79")
            for value in ("soixante et onze", "einundsiebzig", "settantuno anni", "âgée de 71 ans")
        ),
        *(("age", value, "0-9") for value in ("18 Monate", "dieciocho meses", "30 giorni")),
        ("demographic", "93-year-old", "90+"),
        ("postcode", "10115", "101**"),
        ("postcode", "02115-1234", "021**"),
        ("postcode", "SW1A 1AA", "SW1A**"),
        ("postcode", "1012 AB", "10**"),
    ],
)
def test_a_value_becomes_its_year_band_or_prefix(label, value, expected):
    assert anonymized("generalize", (label, value)) == expected


@pytest.mark.parametrize(
    ("label", "value"),
    [
        *(("date", value) for value in ("3 May", "5/3/21", "Aug 10, '23", "last week", "20122012", "Nora, May 2021")),
        ("date", "28 Dec 2020 to 3 Jan 2021"),
        ("date_of_birth", "3 May 1921"),
        *(("date", value) for value in ("2021", "the 1990s", "12 April at 2015", "4/12/23 2015")),
        ("time", "2015"),
        *(("age", value) for value in ("85+", "over 85", "nine two", "trente-douze", "1931", "88 and 92")),
        ("postcode", "021"),
        ("person", "Nora 2021"),
    ],
)
def test_anything_else_is_redacted(label, value):
    assert anonymized("generalize", (label, value)) == f"[REDACTED_{label.upper()}]"


@pytest.mark.parametrize(
    ("before", "code", "after", "expected"),
    [
        ("Boston, MA ", "02115", ".", "021**"),
        ("Dallas, Texas ", "75201", ", USA", "752**"),
        ("ZIP code: ", "94103", "", "941**"),
        ("", "94103-1234", "", "941**"),
        ("Acworth, NH ", "03601", "", "000**"),
        ("", "10115", " Berlin", None),
        ("DE ", "19053", " Schwerin", None),
        ("Milano MI ", "20121", "", None),
        ("She lives in ", "46001", "", None),
        ("Germany, zip ", "10115", "", None),
        ("London ", "SW1A 1AA", "", None),
    ],
)
def test_safe_harbor_keeps_the_area_of_a_populous_us_zip_code_only(before, code, after, expected):
    output = anonymized(SAFE_HARBOR, before, ("postcode", code), after)
    assert output == before + (expected or "[REDACTED_POSTCODE]") + after


def test_safe_harbor_drops_a_year_that_may_imply_an_age_over_89():
    assert anonymized(SAFE_HARBOR, ("date", f"31 December {THIS_YEAR - 90}")) == "[REDACTED_DATE]"
    assert anonymized(SAFE_HARBOR, ("date", f"1 January {THIS_YEAR - 89}")) == str(THIS_YEAR - 89)


@given(
    EITHER,
    st.sampled_from(["date", "date_of_birth"]),
    st.dates(date(1000, 1, 1), date(2200, 1, 1)),
    st.sampled_from(sorted(ALL_LANGUAGES.month_names)),
    st.sampled_from(["%d/%m/%Y", "%m-%d-%y", "%Y%m%d", "%d%m%Y", "%Y-%m-%dT20:12", "%d {} %Y", "{} %d", "{} %Y"]),
)
def test_no_day_or_month_is_left(strategy, label, day, month, form):
    output = anonymized(strategy, (label, day.strftime(form).format(month)))
    assert output == str(day.year) or REDACTED.fullmatch(output)


@given(EITHER, st.integers(90, 999), st.sampled_from(["{}", "{}-year-old", "aged {}", "{}F", "{} y/o", "{} ans"]))
def test_no_age_over_89_is_left(strategy, years, form):
    assert anonymized(strategy, ("age", form.format(years))) in ("90+", "[REDACTED_AGE]")


@given(EITHER, st.from_regex(r"[0-9]{3,6}(-[0-9]{3,4})?|[A-Z]{1,2}[0-9]{1,2} ?[0-9][A-Z]{2}", fullmatch=True))
def test_no_whole_postcode_is_left(strategy, code):
    output = anonymized(strategy, "ZIP ", ("postcode", code)).removeprefix("ZIP ")
    if not REDACTED.fullmatch(output):
        area = output.removesuffix("**")
        assert len(area) <= len(code) - 2
        assert not strategy.safe_harbor or (len(area) == 3 and area not in SPARSE_ZIP_AREAS)


@given(EITHER, st.sampled_from(["date", "age", "demographic", "postcode", "city"]), st.text(min_size=1))
def test_any_text_gives_a_coarse_form_or_a_label(strategy, label, value):
    output = anonymized(strategy, (label, value))
    assert re.fullmatch(rf"(1[89]|20)\d\d|\d?0-\d?9|90\+|\w{{2,4}}\*\*|{REDACTED.pattern}", output)
