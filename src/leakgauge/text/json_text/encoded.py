"""Text and files in base64, which anyone can open and no detector reads."""

import base64
import re

_BASE64 = re.compile(r"(data:[\w/.+;=-]{0,99};base64,)?([A-Za-z\d+/_-][A-Za-z\d+/_\r\n-]{15,}+)={0,2}\s*")
# PDF, ZIP and Office, gzip, pictures, sound, video and DICOM.
_FILE = re.compile(
    rb"%PDF-|PK\x03\x04|\xd0\xcf\x11\xe0|\x1f\x8b\x08|\x89PNG|\xff\xd8\xff|GIF8|II\*\0|MM\0\*"
    rb"|RIFF|OggS|fLaC|ID3[\2-\4]|\x1aE\xdf\xa3|.{4}ftyp|.{128}DICM",
    re.DOTALL,
)


def is_encoded_content(value: str) -> bool:
    """A file, prose, JSON or a mail address. One word, as in a cursor, is not, and nor is an embedding."""
    if not (found := _BASE64.fullmatch(value)):
        return False
    if found[1]:
        return True
    try:
        content = base64.urlsafe_b64decode(found[2] + "==")
        if _FILE.match(content):
            return True
        text = content.decode()
    except ValueError:
        return False
    return "".join(text.split()).isprintable() and bool(re.search(r'\w[,.:]?\s+\w|\w@\w|":', text))
