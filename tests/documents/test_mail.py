"""Mail that breaks the rules, and that mail programs show all the same."""

import base64
import csv
import email
import email.policy
import io

import pytest

from leakgauge.formats.documents.kinds import render
from leakgauge.formats.documents.mail.read import read
from leakgauge.formats.restore import restore_file
from leakgauge.formats.table import RowError
from leakgauge.storage.key import load_key
from support import documents as d

HEAD = b"From: a@b.example\nSubject: Parcel\n"
BODY = b"The parcel is late."
ENCODED = b"Content-Transfer-Encoding: base64\n\n" + base64.b64encode(BODY)
JAPANESE = b"\x1b$B;3EDB@O:-!\x1b(B"


def multipart(*parts, kind=b"mixed", declared=b"; boundary=b"):
    inner = b"".join(b"--b\n" + part + b"\n" for part in parts)
    return HEAD + b"Content-Type: multipart/" + kind + declared + b"\n\n" + inner + b"--b--\n"


def signed(content):
    """The start of a PKCS #7 message as Outlook writes it, with the content in two pieces."""
    pieces = b"".join(b"\x04\x81" + bytes([len(piece)]) + piece for piece in (content[:40], content[40:]))
    data = bytes.fromhex("3080 0609 2a864886f70d010702 a080 3080 020101 3100 3080 0609 2a864886f70d010701 a080 2480")
    header = b"Content-Type: application/pkcs7-mime; smime-type=signed-data\nContent-Transfer-Encoding: base64\n\n"
    return HEAD + header + base64.encodebytes(data + pieces + b"\0" * 6 + b"certificate")


@pytest.mark.parametrize(
    ("name", "content"),
    [
        *((name, BODY) for name in (b"7-bit", b"8 bits", b"7BIT;", b"utf-8", b"none")),
        *((name, base64.b64encode(BODY)) for name in (b"base-64", b"bas64", b'"Base64" (default)')),
        *((name, b"The par=\ncel is=20late.") for name in (b"quoted_printable", b"quoted-printible")),
    ],
)
def test_a_body_is_read_though_its_transfer_encoding_is_misspelt(name, content):
    part = b"Content-Transfer-Encoding: " + name + b"\n\n" + content
    for mail in (HEAD + part, multipart(part)):
        assert BODY.decode() in read(mail, None).text


UNREADABLE = [b"Content-Transfer-Encoding: rot13\n\nGur", b"Content-Type: text/rtf\n\n{\\rtf1 a}"]


@pytest.mark.parametrize("part", UNREADABLE)
def test_a_mail_whose_body_cannot_be_read_fails(part):
    for mail in (multipart(part), multipart(b"\nSee below.", part), multipart(part, kind=b"alternative")):
        with pytest.raises(RowError, match="body that cannot be decoded"):
            read(mail, None)


@pytest.mark.parametrize("part", UNREADABLE)
def test_an_unreadable_attachment_or_second_version_is_only_counted(part):
    attached = b"Content-Disposition: attachment\n" + part
    for mail in (multipart(ENCODED, attached), multipart(part, ENCODED, kind=b"alternative")):
        found = read(mail, None)
        assert (BODY.decode() in found.text, found.skipped.total()) == (True, 1)


BROKEN = {
    "unfolded header": b"X-Mailer: Relay 4\nversion two\n" + HEAD + ENCODED,
    "unfolded last header": HEAD + ENCODED.replace(b"\n\n", b"\nX-Mailer: Relay 4\nversion two\n\n"),
    "unfolded header in a part": multipart(b"X-Note: one\ntwo\n" + ENCODED),
    "space before the colon": HEAD + ENCODED.replace(b":", b" :"),
    "stray first line": b">From someone\n" + HEAD + ENCODED,
    "no empty line": HEAD + BODY + b"\n\nBye.",
    "no empty line in a part": multipart(b"Content-Type: text/plain\n" + BODY),
    "no headers in a part": multipart(BODY),
    "text like a header in a part": multipart(BODY + b"\nDate: tomorrow\n\nBye."),
    "no boundary named": multipart(ENCODED, declared=b""),
    "another boundary named": multipart(ENCODED, declared=b"; boundary=c"),
    "no parts": HEAD + b"Content-Type: multipart/mixed; boundary=b\n\n" + BODY,
    "no end": multipart(ENCODED).removesuffix(b"--b--\n"),
    "carriage returns": multipart(ENCODED).replace(b"\n", b"\r"),
    "signed": signed(b"Content-Type: text/plain\n" + ENCODED),
    "quotes an encrypted one": HEAD + b"\n" + BODY + b"\n-----BEGIN PGP MESSAGE-----\nhQ\n-----END PGP MESSAGE-----\n",
    "misspelt type": multipart(b"Content-Type: text/plian\n" + ENCODED),
    "encoded message": multipart(
        b"Content-Type: message/rfc822\nContent-Transfer-Encoding: base64\n\n" + base64.encodebytes(HEAD + ENCODED)
    ),
}


@pytest.mark.parametrize("case", BROKEN)
def test_mail_that_mail_programs_open_is_read(case):
    text = read(BROKEN[case], None).text
    assert "Subject: Parcel\n" in text
    assert f"\n{BODY.decode()}\n" in text
    assert "Content-" not in text


@pytest.mark.parametrize(
    "rest",
    [
        b"Content-Type: text/plain; charset=ISO-2022-JP\n\n" + JAPANESE,
        b"Content-Type: text/plain; charset=us-ascii\n\n" + JAPANESE,
        b"Content-Type: text/plain; charset=Shift_JIS\n\n" + "山田太郎①".encode("cp932"),
        b"\n" + JAPANESE,
        b"Comments: " + JAPANESE + b"\n\n",
        b"Comments: =?ISO-2022-JP?B?" + base64.b64encode(JAPANESE) + b"?=\n\n",
    ],
    ids=range(6),
)
def test_japanese_mail_is_decoded_with_the_characters_that_windows_adds(rest):
    assert "山田太郎①" in read(HEAD + rest, None).text


@pytest.mark.parametrize(
    ("charset", "content"),
    [(b"iso-2022-jp", b"\x1b$B;3E\x1b(B"), (b"iso-2022-cn", b"\x1b$)A\x0eUE\x0f"), (b"utf-7", b"+XHF1MA +2")],
)
def test_escape_sequences_that_do_not_decode_fail_the_mail(charset, content):
    with pytest.raises(RowError, match="cannot be decoded"):
        read(HEAD + b"Content-Type: text/plain; charset=" + charset + b"\n\n" + content, None)


def with_table(table):
    return multipart(ENCODED, b"Content-Type: text/csv\nContent-Disposition: attachment\n\n" + table.encode())


def table_in(content):
    return next(email.message_from_bytes(content, policy=email.policy.default).iter_attachments()).get_content()


@pytest.mark.parametrize("delimiter", ",;\t")
def test_no_cell_of_an_attached_table_can_run_as_a_formula(delimiter):
    table = '=A1|"=HYPERLINK(""x"")"| @SUM(1)|-2+3\n-12.5|"one|\n- two"|+cmd|-\n'.replace("|", delimiter)
    found = read(with_table(table), None)
    written = table_in(render(found.template, found.text, []))
    assert list(csv.reader(io.StringIO(written), delimiter=delimiter)) == [
        ["'=A1", '\'=HYPERLINK("x")', "' @SUM(1)", "'-2+3"],
        ["-12.5", f"one{delimiter}\n- two", "'+cmd", "-"],
    ]


def test_restore_gives_back_an_attached_table_as_it_was(tmp_path):
    table = f"sum,mail,phone,note\n=A1,{d.at('a')},+1 202 555 0143,'=quoted\n"
    (tmp_path / "a.eml").write_bytes(with_table(table))
    d.anonymize(tmp_path / "a.eml", tmp_path, strategy="encrypt")
    restore_file(tmp_path / "anonymized" / "000001.eml", tmp_path / "back.eml", load_key())
    assert table_in((tmp_path / "back.eml").read_bytes()) == table


@pytest.mark.parametrize("joint", [b"", b"\n", b"\r\n"])
def test_a_body_that_was_encoded_piece_by_piece_is_read_whole(joint):
    body = joint.join(map(base64.b64encode, (b"Dear Nora,", b" we wrote", b" twice", b" in May.", b" Bye!!")))
    message = read(b"Subject: s\nContent-Transfer-Encoding: base64\n\n" + body + b"\n", None)
    assert "Dear Nora, we wrote twice in May. Bye!!" in message.text
