"""Word files, as LibreOffice opens them."""

import shutil
import subprocess

import pytest
from pypdf import PdfReader

from support.documents import PLANTED, SAVED, anonymize, planted_word

pytestmark = pytest.mark.live


def test_libreoffice_opens_the_word_output_and_shows_every_story(tmp_path):
    inbox = tmp_path / "inbox"
    inbox.mkdir()
    (inbox / "a.docx").write_bytes(planted_word())
    shutil.copy(SAVED / "letter.docx", inbox)
    anonymize(inbox, tmp_path)
    outputs = sorted((tmp_path / "anonymized").iterdir())
    profile = f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}"
    command = ["soffice", profile, "--headless", "--convert-to", "pdf", "--outdir", tmp_path, *outputs]
    subprocess.run(command, check=True, capture_output=True, timeout=120)
    assert len(outputs) == 2
    for output in outputs:
        text = " ".join(
            " ".join(page.extract_text() for page in PdfReader(tmp_path / f"{output.stem}.pdf").pages).split()
        )
        assert "Write to [REDACTED_EMAIL] today" in text
        for place in ("header", "footer", "footnote", "endnote", "box"):
            assert f"In the {place} [REDACTED_EMAIL]" in text
        assert not [value for value in PLANTED if value in text.lower()]
