"""Text in base64, which anyone can read and no detector does."""

import base64
import re

_BASE64 = re.compile(r"(?:data:[\w/.+;=-]{0,99};base64,)?([A-Za-z\d+/_-][A-Za-z\d+/_\r\n-]{15,}+)={0,2}\s*")


def is_encoded_text(value: str) -> bool:
    """Prose, JSON or a mail address. One word, as in a cursor, is not."""
    if not (found := _BASE64.fullmatch(value)):
        return False
    try:
        text = base64.urlsafe_b64decode(found[1] + "==").decode()
    except ValueError:
        return False
    return "".join(text.split()).isprintable() and bool(re.search(r'\w[,.:]?\s+\w|\w@\w|":', text))
