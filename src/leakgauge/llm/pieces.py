"""Cut a long text into pieces that fit a model's context."""

import re

# From best to worst: a paragraph's end, a line's, a sentence's, a word's.
_BREAKS = [re.compile(rf"(?s).*{end}") for end in (r"\n\s*\n", r"\n", r"(?:[.!?]\s|[。！？])", r"\s")]
_SPACE = re.compile(r"\s")


def split(text: str, size: int, overlap: int = 0) -> list[str]:
    """Pieces of at most `size` UTF-8 bytes. Any run of up to `overlap` characters stands whole in one of them.

    The overlap shrinks to a third of a piece where the pieces are small.
    """
    pieces: list[str] = []
    start = 0
    while True:
        window = text[start : start + size].encode()[:size].decode(errors="ignore")
        if start + len(window) == len(text):
            return [*pieces, window]
        half = len(window) // 2
        cut = next((found.end() for pattern in _BREAKS if (found := pattern.match(window, half))), len(window))
        pieces.append(window[:cut])
        step = cut - min(overlap, len(window) // 3)
        word = _SPACE.search(window, max(step - overlap // 4, step // 2), step)
        start += word.end() if word else step
