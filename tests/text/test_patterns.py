import re

from hypothesis import given
from hypothesis import strategies as st

from leakgauge.detect.corrections.harmless import HARMLESS_FORMS
from leakgauge.detect.recognizers import RECOGNIZERS
from leakgauge.text.patterns import RecognizerGroup, any_of
from leakgauge.text.view import NormalizedView

MEMBERS = [*RECOGNIZERS, *HARMLESS_FORMS]
GROUP = RecognizerGroup(MEMBERS)
PIECES = [*" \n:@$", "Mr Vance", "a@b.org", "461-73-8052", "5 May", "ssn", "mysql -pfern", "www.", "v1.2", "§ 5", "12"]


@given(st.sets(st.text("ab.", min_size=1, max_size=4), max_size=6), st.text("ab.", max_size=5))
def test_any_of_matches_the_longest_of_its_words(words, text):
    match = re.match(any_of(words), text)
    assert (match and match[0]) == max(filter(text.startswith, words), key=len, default=None)


@given(st.lists(st.sampled_from(PIECES), max_size=20).map("".join))
def test_a_group_finds_what_its_members_find_one_by_one(text):
    view = NormalizedView(text)
    assert GROUP.find(view) == [span for member in MEMBERS for span in member.find(view)]
