"""The policy `direct`: private people go, and public knowledge stays true."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from leakgauge import Anonymizer, AnonymizerConfig
from leakgauge.model.labels import Scope
from leakgauge.model.policies import POLICIES
from leakgauge.text.exemptions import in_scope, in_scope_anywhere
from support.detection import remarked

SCOPE = Scope(policy=POLICIES["direct"])
PRIVATE_USES = [
    "Hello, my name is {}.",
    "Ich heiße {} und wohne hier.",
    "Je m’appelle {} et je vous écris.",
    "{} here, about the delivery.",
    "Dear {}, welcome aboard.",
    "{}, can you send the file?",
    "Could you send the file, {}?",
    "Kind regards,\n{}",
    "{}: let us begin.",
    "Our new neighbour {} is loud.",
    "The patient {} slept well.",
    "Mr. {} has not answered.",
    '{{"customer_name": "{}", "plan": "basic"}}',
    "7,{},basic",
    "(7, '{}', 'basic')",
    "Please refund {} today.",
    "{}'s order is late.",
    "We lost {} on the way. His phone is off.",
    "You may reach {} on 202-555-0143.",
    "{}, 54, was diagnosed last week.",
    "It concerns {} at 12 Elm Street.",
    "[05/03/2024, 10:00:01] {}: see you at 5",
    "<{}> hi all",
    '{{"attendees": ["{}", "Tom Hanks"]}}',
    "<td>{}</td>",
    "Name,Ward\n{},4\nTom Hanks,5",
    "A friend of mine, {}, is ill.",
    "Dr. {} changed my dose.",
    "{} <mj23@example.org> wrote:",
]


def has_to_go(text, value, label="person", scope=SCOPE):
    start = text.rindex(value)
    return in_scope(scope, label, text, start, start + len(value))


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("Was Michael Jordan taller than most guards?", "Michael Jordan"),
        ("was michael jordan taller than most guards", "michael jordan"),
        ("Ada Lovelace wrote the notes, and Lovelace signed them with initials.", "Lovelace"),
        ("What did President Obama study?", "President Obama"),
        ("My favourite author Jane Austen wrote six novels.", "Jane Austen"),
        ("My brother admires Isaac Newton for his optics.", "Isaac Newton"),
        ("Three painters:\n1. Claude Monet\n2. Frida Kahlo\n3. Pablo Picasso", "Frida Kahlo"),
        ("Gabriel Garcia Marquez wrote of Macondo.", "Gabriel Garcia Marquez"),
        ("Napoleon ordered the retreat.", "Napoleon"),
        ("Quote Abraham Lincoln's Gettysburg Address.", "Abraham Lincoln"),
        ("Can you tell me about the physicist, Albert Einstein?", "Albert Einstein"),
        ("User: Albert Einstein was born where?", "Albert Einstein"),
        ('{"query": "Albert Einstein"}', "Albert Einstein"),
        ("Barack Obama won 69498516 votes.", "Barack Obama"),
        ("Describe Gandalf's staff.", "Gandalf's"),
    ],
)
def test_a_widely_known_person_stays(text, name):
    assert not has_to_go(text, name)


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("Was Odalys Brennick taller?", "Odalys Brennick"),
        ("Was Odalys Einstein taller?", "Odalys Einstein"),
        ("Michael asked who Michael Jordan was, and Michael left.", "Michael"),
        ("I watched Will Smith. Then Smith changed my dose.", "Smith"),
        ("Was Brennick there?", "Brennick"),
        ("Is Michael Jordan in?\n\nWrite to m.jordan@example.org today.", "Michael Jordan"),
    ],
)
def test_a_name_that_is_not_known_to_be_public_goes(text, name):
    assert has_to_go(text, name)


@given(st.sampled_from(PRIVATE_USES), st.sampled_from(["Michael Jordan", "Emma Watson", "Isaac Newton"]), st.booleans())
def test_one_sign_of_a_private_bearer_outranks_the_list_at_every_mention(use, name, sign_first):
    parts = [use.format(name), f"It is said that {name} was tall"]
    text = "\n\n".join(parts if sign_first else parts[::-1])
    assert all(in_scope(SCOPE, "person", text, at, at + len(name)) for at in (text.index(name), text.rindex(name)))


def test_users_extend_the_list_and_a_private_sign_still_outranks_it():
    scope = AnonymizerConfig(policy="direct", public_people=["Odalys Brennick"]).scope
    assert not has_to_go("What did Odalys Brennick compose?", "Odalys Brennick", scope=scope)
    assert has_to_go("My name is Odalys Brennick.", "Odalys Brennick", scope=scope)


def test_only_a_public_persons_own_birth_date_stays():
    assert not has_to_go("Ada Lovelace was born on 10 December 1815.", "10 December 1815", "date_of_birth")
    assert has_to_go("Like Ada Lovelace, I was born on 10 December 1991.", "10 December 1991", "date_of_birth")
    assert has_to_go("I like Ada Lovelace. Born on 3 May 1991, I am a fan.", "3 May 1991", "date_of_birth")
    assert has_to_go("Emma Watson, born 03/04/1961, has a cough.", "03/04/1961", "date_of_birth")


@pytest.mark.parametrize(
    ("url", "goes"),
    [
        ("https://docs.python.org/3/library/re.html#flags", False),
        ("https://en.wikipedia.org/wiki/Ada_Lovelace", False),
        ("https://github.com/pallets/flask", False),
        ("www.example.com/search?q=soup&page=2", False),
        ("https://www.facebook.com", False),
        ("https://github.com/obrennick", True),
        ("https://x.com/obrennick/status/1", True),
        ("https://obrennick.github.io", True),
        ("https://example.org/~obrennick/", True),
        ("https://example.org/users/77", True),
        ("https://example.org/team/nora-vance", True),
        ("https://example.org/reset?token=abc", True),
        ("https://example.org/s/9f3aK2pQ7zXw1LmN", True),
        ("https://example.org/find?q=nora%40example.org", True),
        ("https://example.org/cb?accessToken=abcdef", True),
        ("https://www.google.com/maps/place/12+Elm+Street", True),
        ("https://de.wikipedia.org/wiki/Benutzer:Obrennick", True),
        ("postgres://nora:tulip@db/prod", True),
        ("http://203.0.113.9/status", True),
    ],
)
def test_a_url_goes_if_it_points_to_a_person_or_holds_a_secret(url, goes):
    assert in_scope(SCOPE, "url", url) == goes


def test_other_dates_and_amounts_stay_and_a_birth_date_goes():
    marked = "Paid $40 on 3 May 2021 at 10:30 am. DOB: «date_of_birth:04/07/1990», mail «email:nv@example.org»."
    assert remarked(marked, policy="direct") == marked


def test_a_judges_value_counts_if_any_mention_is_private():
    assert not in_scope_anywhere(SCOPE, "person", "Isaac Newton", "Why is Isaac Newton famous?")
    assert in_scope_anywhere(SCOPE, "person", "Isaac Newton", "Why is Isaac Newton famous? I am Isaac Newton.")


def test_a_run_leaves_public_knowledge_and_counts_it_as_no_leak():
    text = "My name is Henrietta Okonkwo. Did Albert Einstein ever visit Lisbon in Portugal?"
    anonymizer = Anonymizer(AnonymizerConfig(policy="direct"))
    result = anonymizer.evaluate(anonymizer.run([text]))
    assert result.dataframe["anonymized_text"][0] == text.replace("Henrietta Okonkwo", "[REDACTED_PERSON]")
    assert result.metrics["verified_coverage"] == 1
    assert result.metrics["estimate"]["left_by_policy"]["person"] == 1
