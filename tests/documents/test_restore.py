"""Documents that are encrypted and then restored."""

import re

import pytest

from leakgauge.anonymize.tokens import TokenCipher
from leakgauge.formats.documents.kinds import BY_SUFFIX, render
from leakgauge.formats.documents.subtitles import read_srt, read_vtt
from leakgauge.formats.documents.template import Slot, Template, marker
from leakgauge.formats.restore import restore_file
from leakgauge.model.document import Edit
from leakgauge.storage.key import load_key
from support import documents as d

TIMES = "00:00:01.000 --> 00:00:03.000"


def restored(tmp_path, name, content):
    (tmp_path / name).write_bytes(content)
    back = tmp_path / f"back-{name}"
    assert not restore_file(tmp_path / name, back, load_key()).failures
    return back


@pytest.mark.parametrize(("suffix", "read"), [(".vtt", read_vtt), (".srt", read_srt)])
@pytest.mark.parametrize(
    "said",
    [
        "Ask Emeric\nde Valcourt today.",
        "Ask Emeric \n  de Valcourt",
        "Emeric\nde\nValcourt",
        "Ask <i>Emeric</i>\n<i>de Valcourt</i> and Emeric de\nValcourt.",
        f"<v Dara Quill>Ask Emeric de\n\n{TIMES}\n<v Dara Quill>Valcourt",
        f"Dara Quill: Ask Emeric\n\n{TIMES}\nDara Quill: de Valcourt today.",
    ],
)
def test_a_value_that_wraps_is_restored_to_the_same_lines(tmp_path, suffix, read, said):
    content = (f"WEBVTT\n\n{TIMES}\n{said}\n" if suffix == ".vtt" else f"1\n{TIMES}\n{said}\n").encode()
    found, cipher = read(content, None), TokenCipher(load_key())
    values = re.finditer(r"Emeric\s+de\s+Valcourt|Dara Quill", found.text)
    edits = [Edit(*value.span(), "person", cipher.encrypt("person", value[0])) for value in values]
    hidden = render(found.template, found.text, edits)
    assert not re.search(b"Emeric|Valcourt", hidden)
    assert restored(tmp_path, f"a{suffix}", hidden).read_bytes() == content


def test_restore_keeps_the_hidden_text_that_an_output_already_holds(tmp_path):
    token = TokenCipher(load_key()).encrypt("person", "Nora")
    deleted = f"<w:del><w:r><w:delText>Dear {token}</w:delText></w:r></w:del>"
    word = d.word_file(d.paragraph(deleted, d.run(f"Bye {token}", "<w:vanish/>")))
    page = f"<p hidden>Dear {token}</p><!-- Bye {token} -->".encode()
    for name, content in (("a.docx", word), ("a.html", page)):
        text = d.everything_in(restored(tmp_path, name, content))
        assert ("Dear Nora" in text, "Bye Nora" in text) == (True, True)


def test_a_stored_template_may_name_two_places_for_one_slot():
    slots = [Slot([0, 11], 5), Slot([5], 5), Slot([16], 5)]
    template = Template(BY_SUFFIX[".html"].name, "|".join(marker(number, "text") for number in range(3)), slots)
    edits = [Edit(5, 10, "person", "X"), Edit(11, 21, "person", "Y")]
    assert render(template, "Nora Vogel\nNora Vance\n", edits) == b"Y|X|"
