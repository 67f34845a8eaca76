import datetime

from hypothesis import given
from hypothesis import strategies as st

from leakgauge.detect.known.search import CellIndex, SearchedText
from leakgauge.model.document import Cell

GIVEN, FAMILY = ("Anna", "Piet", "Hope", "Jörg"), ("Voskuijlen", "Marsh", "van der Berg", "Quist", "Lund-Ferro")
START = datetime.datetime(2019, 5, 3)


def word(number):
    return "Q" + "".join("bdgklmnrst"[int(digit)] + "a" for digit in f"{number:04}")


def values_that_share_a_word(count):
    for number in range(count):
        yield Cell("name", "person", f"Anna {word(number)}")
        yield Cell("home", "street_address", f"12 {word(number)} Road, Springfield")
        yield Cell("mail", "email", f"customer.service@{word(number)}.example.org")
        yield Cell("order", "identifier", f"ACCOUNT-2024-{number:06}")
        yield Cell("seen", "date", str(START + datetime.timedelta(seconds=number)))
        yield Cell("due", "date", str(START.replace(year=2019 - number % 90).date()))


def test_a_text_is_searched_for_no_more_cells_when_its_subject_has_ten_times_as_many():
    own = list(values_that_share_a_word(8))[-6:]
    text = SearchedText(" and ".join(cell.value for cell in own))
    few, many = (CellIndex(values_that_share_a_word(count)).candidates(text) for count in (40, 400))
    assert set(own) <= many
    assert len(many) == len(few) < 20


CELLS = [Cell("name", "person", f"{first} {last}") for first in GIVEN for last in FAMILY]
CELLS = sorted({*CELLS, *values_that_share_a_word(4)}, key=lambda cell: (cell.column, cell.value))
INDEX = CellIndex(CELLS)
FORMS = st.sampled_from(
    [
        *(*GIVEN, *FAMILY, *(cell.value for cell in CELLS), "Anna V.", "P. Marsh", "Marsh, Hope", "Joerg Quist"),
        *("pmarsh", "springfield", "customer.service", "3 May", "03/05/18", "May 3, 2017", "000002", "hope"),
    ]
)


@given(st.lists(FORMS, max_size=4).map(" saw ".join))
def test_the_index_finds_what_trying_every_cell_finds(written):
    text = SearchedText(written)
    candidates = INDEX.candidates(text)
    assert text.mentions([cell for cell in CELLS if cell in candidates]) == text.mentions(CELLS)
