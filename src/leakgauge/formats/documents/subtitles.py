"""WebVTT and SubRip. The times stay, what is said is read as one text, and speakers are hidden."""

import html
import re
from collections.abc import Iterator

from leakgauge.formats.documents.decoding import decode
from leakgauge.formats.documents.draft import DAMAGED, Draft, ParsedDocument
from leakgauge.formats.documents.template import Escape
from leakgauge.formats.skipped import Skip
from leakgauge.formats.table import RowError

# The speaker that a line starts with: `NORA VANCE:`, `- Nora:` or `[Nora]`.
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

_TIME = r"(?:\d{1,4}:)?\d{1,2}:\d{1,2}(?:[.,:]\d{1,3})?"
_TIMING = re.compile(rf"\s*({_TIME})\s*-->\s*({_TIME})(.*)", re.ASCII)
_SETTING = re.compile(
    r"(?:vertical|line|position|size|align|[XY][12]):"
    r"(?:(?:-?[\d.]{1,7}%?|rl|lr|auto|start|center|middle|end|left|right|line-left|line-right),?){1,2}"
)
_COLOUR = r"(?:(?:bg_)?(?:white|lime|cyan|red|yellow|magenta|blue|black|green)|(?:#|color)[\da-f]{6})"
_TAG = re.compile(r"(</?(?i:[biuvc]|ruby|rt|lang|font)(?:[. \t][^<>]{0,300})?>|<[\d:.]{5,14}>|\{\\[^{}]{1,80}\})")
_PLAIN_TAG = re.compile(
    rf"(?i)</?(?:[biuvc]|ruby|rt|lang|font)(?:\.{_COLOUR})*>|<{_TIME}>|\{{\\(?:an?\d\d?|[biu][01])\}}"
    rf"|<lang [a-z]{{2}}(?:-[a-z]{{2}})?>|<font color=[\"']?{_COLOUR}[\"']?>"
)
_VOICE = re.compile(r"(?i)<v(?:\.\S*)?\s+(.*)>")
_KEYWORD = re.compile(r"WEBVTT|NOTE\b|Kind: \w+s$|Language: [a-z]{2}(?:-[A-Z]{2})?$")


def read_vtt(content: bytes, encoding: str | None, *, restoring: bool = False) -> ParsedDocument:
    draft = Draft()
    text = decode(content, None, encoding, draft.encodings)
    if not text.lstrip().startswith("WEBVTT"):
        raise RowError(DAMAGED)
    return _Reader("vtt", text, draft).read()


def read_srt(content: bytes, encoding: str | None, *, restoring: bool = False) -> ParsedDocument:
    draft = Draft()
    text = decode(content, None, encoding, draft.encodings)
    if text.strip() and not any(map(_TIMING.match, text.splitlines())):
        raise RowError(DAMAGED)
    return _Reader("srt", text, draft).read()


def write(body: dict[str, list[list[str]] | str]) -> bytes:
    """An empty line would end its cue, and players drop a cue without text."""
    blocks = []
    for lines in body["blocks"]:
        kept = [line for line in lines if line.strip()]
        blocks.append(
            "\n".join([*kept, "…"] if lines and not lines[-1].strip() and "-->" in "".join(kept[-1:]) else kept)
        )
    return ("\n\n".join(filter(None, blocks)) + "\n").replace("\n", str(body["newline"])).encode()


class _Reader:
    def __init__(self, kind: Escape, text: str, draft: Draft) -> None:
        self._kind = kind
        self._newline = "\r\n" if "\r\n" in text else "\n"
        self._blocks = list(_blocks(text))
        self._draft = draft
        self._speech = self._draft.section()
        self._speaker: str | None = None
        first_lines = [block[at + 1] for block in self._blocks if 0 <= (at := _timing_at(block)) < len(block) - 1]
        self._names_speakers = 2 * sum(bool(_CAPTION.match(line)) for line in first_lines) > len(first_lines)

    def read(self) -> ParsedDocument:
        return self._draft.finish(
            self._kind, {"blocks": list(map(self._block, self._blocks)), "newline": self._newline}
        )

    def _block(self, lines: list[str]) -> list[str]:
        at = _timing_at(lines)
        if timing := at >= 0 and _TIMING.match(lines[at]):
            times = " ".join([timing[1], "-->", timing[2], *filter(_SETTING.fullmatch, timing[3].split())])
            return [*map(self._cue_name, lines[:at]), times, *self._cue_text(lines[at + 1 :])]
        if self._kind == "vtt" and lines[0].strip() in ("STYLE", "REGION"):  # a style may select a voice by name
            self._draft.skipped[Skip.UNKNOWN_MARKUP] += 1
            return []
        return self._note(lines) if _KEYWORD.match(lines[0]) else self._cue_text(lines)

    def _cue_name(self, line: str) -> str:
        return line if re.fullmatch(r"\s*[0-9]{1,6}\s*", line) else self._draft.value("Cue", line, "srt")

    def _note(self, lines: list[str]) -> list[str]:
        section, written = self._draft.section(), []
        for line in lines:
            keyword = found[0] if (found := _KEYWORD.match(line)) else ""
            written.append(keyword + section.add(line[len(keyword) :], "srt"))
            section.separate()
        return written

    def _cue_text(self, lines: list[str]) -> list[str]:
        written = [self._line(line, is_first=not number) for number, line in enumerate(lines)]
        # Otherwise the sentence goes on in the next cue.
        if lines and _TAG.sub("", lines[-1]).rstrip().endswith((".", "?", "!")):
            self._speech.separate()
        return written

    def _line(self, line: str, *, is_first: bool) -> str:
        indent, trail = line[: len(line) - len(line.lstrip())], line[len(line.rstrip()) :]
        line = line.strip()
        tokens = _TAG.split(line)
        texts = [html.unescape(text) if self._kind == "vtt" else text for text in tokens[::2]]
        said = "".join(texts)
        speaker = _find_speaker(said, any_words=self._names_speakers and is_first)
        name = said[slice(*speaker)] if speaker else _find_role(said)
        offset, parts = 0, []
        if name and self._goes_on(name) and texts[0].startswith(caption := f"{name}: "):
            parts.append(f"{self._draft.value('Speaker', name, self._kind, 'person' if speaker else None)}: ")
            texts[0], speaker, name = texts[0].removeprefix(caption), None, None
        if texts[0] or not _VOICE.fullmatch("".join(tokens[1:2])):  # a voice sets itself apart
            self._speech.separate("\n" if name or line.startswith("-") else " ")
        for text, tag in zip(texts, [*tokens[1::2], ""], strict=True):
            start, end = (max(at - offset, 0) for at in speaker or (0, 0))
            for piece, label in ((text[:start], None), (text[start:end], "person"), (text[end:], None)):
                parts.append(self._speech.add(piece, self._kind, label))
            parts.append(self._tag(tag))
            offset += len(text)
        return "".join([indent, *parts, trail]) if line else indent

    def _goes_on(self, speaker: str) -> bool:
        """Whether they are in mid-sentence. Their name is then read apart, as it could stand inside a value."""
        before, self._speaker = self._speaker, speaker
        return speaker == before and bool(self._speech.parts) and not self._speech.parts[-1].endswith("\n")

    def _voice(self, name: str) -> str:
        label = None if _is_role(name) else "person"
        if self._goes_on(name):
            self._speech.separate(" ")
            return self._draft.value("Speaker", name, "vtt", label)
        self._speech.separate()
        written = self._speech.add(name, "vtt", label)
        self._speech.context(": ")
        return written

    def _tag(self, tag: str) -> str:
        if voice := _VOICE.fullmatch(tag):
            return f"<v {self._voice(html.unescape(voice[1]).strip())}>"
        if _PLAIN_TAG.fullmatch(tag):
            return tag
        bare = re.match(r"</?[a-zA-Z]+", tag)
        return f"{bare[0]}>" if bare else ""


def _timing_at(lines: list[str]) -> int:
    return next((at for at, line in enumerate(lines[:2]) if _TIMING.match(line)), -1)


def _blocks(text: str) -> Iterator[list[str]]:
    """A line of times starts a cue, even where the empty line before it is missing."""
    block: list[str] = []
    for line in re.split(r"\r\n?|\n", text.replace("\ufeff", "")):
        if (
            _TIMING.match(line)
            and block
            and (len(block) > 1 or _TIMING.match(block[0]) or block[0].startswith("WEBVTT"))
        ):
            name = [block.pop()] if block[-1].strip().isdecimal() else []
            yield block
            block = name
        if line.strip():
            block.append(line)
        elif block and (not line or _timing_at(block) != len(block) - 1):
            yield block
            block = []
    if block:
        yield block


def _is_role(name: str) -> bool:
    """Such as `Speaker 2`, which names nobody and is all that tells the voices apart."""
    return all(word in _ROLES or re.fullmatch(r"\d{1,2}", word) for word in re.findall(r"[^\W_]+", name.lower()))


def _find_role(line: str) -> str | None:
    caption = _CAPTION.match(line)
    return caption["name"] if caption and _is_role(caption["name"]) else None


def _find_speaker(line: str, *, any_words: bool) -> tuple[int, int] | None:
    """With `any_words`, most cues name their speaker, so a name need not look like one."""
    caption = _CAPTION.match(line)
    for found, is_sure in ((caption, any_words), (_BRACKETS.match(line), False)):
        if found and not _is_role(found["name"]) and (is_sure or _is_written_as_name(found["name"])):
            return found.span("name")
    return None


def _is_written_as_name(name: str) -> bool:
    words = re.sub(r"\(.*\)", "", name).split()
    return 0 < len(words) <= _MOST_WORDS and all(word in _PARTICLES or not word[0].islower() for word in words)
