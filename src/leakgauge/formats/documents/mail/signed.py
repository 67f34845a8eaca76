"""The content of an S/MIME message that is signed but not encrypted. The signature is not checked."""

_SIGNED_DATA = bytes.fromhex("06092a864886f70d010702")
_DATA = bytes.fromhex("06092a864886f70d010701")
_OCTETS, _WRAPPERS, _INDEFINITE = 0x04, (0xA0, 0x24), 0x80


def signed_content(message: bytes) -> bytes | None:
    """In BER, the type of the content is followed by the content, in one string of octets or in several."""
    if _SIGNED_DATA not in message[:32] or _DATA not in message:
        return None
    at, pieces = message.index(_DATA) + len(_DATA), []
    while at + 1 < len(message) and message[at] in (_OCTETS, *_WRAPPERS):
        tag, length, at = message[at], message[at + 1], at + 2
        if length >= _INDEFINITE:
            size = length - _INDEFINITE
            length, at = int.from_bytes(message[at : at + size]), at + size
        if tag == _OCTETS:
            pieces.append(message[at : at + length])
            at += length
        elif pieces:  # the certificates
            break
    return b"".join(pieces) or None
