"""The speaker that a line of subtitles starts with: `NORA VANCE:`, `- Nora:` or `[Nora]`."""

import re

_START = r"[\s>–—-]{0,8}"
_CAPTION = re.compile(rf"{_START}(?P<name>[^\s:：>–—-][^:：!?]{{0,79}}?) ?(?::(?:\s|$|(?=[A-Z]))|：)")
_BRACKETS = re.compile(rf"{_START}[\[(](?P<name>[^\[\]()]{{1,60}})[\])]:?\s*\S")
_PARTICLES = frozenset(("al", "bin", "da", "de", "del", "den", "der", "di", "du", "el", "la", "le", "van", "von", "y"))
_ROLE_WORDS = """
    speaker interviewer interviewee participant moderator narrator host guest unknown unidentified agent customer caller
    operator doctor nurse patient teacher student man woman male female voice all both audience question answer q a
    note warning example step music applause laughter laughs laughing sighs silence inaudible crosstalk noise
"""
_ROLES = frozenset(_ROLE_WORDS.split())
_MOST_WORDS = 6


def has_caption(line: str) -> bool:
    return _CAPTION.match(line) is not None


def is_role(name: str) -> bool:
    """Such as `Speaker 2`, which names nobody and is all that tells the voices apart."""
    return all(word in _ROLES or re.fullmatch(r"\d{1,2}", word) for word in re.findall(r"[^\W_]+", name.lower()))


def find_role(line: str) -> str | None:
    caption = _CAPTION.match(line)
    return caption["name"] if caption and is_role(caption["name"]) else None


def find_speaker(line: str, *, any_words: bool) -> tuple[int, int] | None:
    """With `any_words`, most cues name their speaker, so a name need not look like one."""
    caption = _CAPTION.match(line)
    for found, is_sure in ((caption, any_words), (_BRACKETS.match(line), False)):
        if found and not is_role(found["name"]) and (is_sure or _is_written_as_name(found["name"])):
            return found.span("name")
    return None


def _is_written_as_name(name: str) -> bool:
    words = re.sub(r"\(.*\)", "", name).split()
    return 0 < len(words) <= _MOST_WORDS and all(word in _PARTICLES or not word[0].islower() for word in words)
