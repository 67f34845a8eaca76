"""The names of fonts. A detector takes Georgia for a place, so the usual ones are not shown to it."""

import re

from leakgauge.formats.documents.draft import Draft
from leakgauge.formats.documents.escapes import Escape

_WORDS = """
    antiqua aptos arabic arial batang baskerville black blinkmacsystemfont bold book bookman caladea calibri cambria
    candara carlito century cjk comic condensed consolas console constantia corbel courier cursive dejavu dengxian
    devanagari display emoji fantasy franklin freesans garamond geneva georgia gill gothic grande hei helvetica
    hindi impact inherit inter italic jhenghei lato liberation light linotype lohit lucida malgun mangal math medium
    meiryo menlo micro microsoft mincho mingliu monaco mono monospace ms mt narrow neue new noto nsimsun old open
    opensymbol palatino pingfang pmingliu pro roboto roman sans sc schoolbook segoe semibold serif simhei simsun source
    style symbol system tahoma times trebuchet ubuntu ui unicode verdana webdings wenquanyi wingdings yahei yu apple
    ｍｓ 明朝 ゴシック 宋体 黑体 等线 游明朝 游ゴシック 2 3
"""
_USUAL = frozenset(_WORDS.split())


def font_name(draft: Draft, name: str, escape: Escape) -> str:
    is_usual = _USUAL.issuperset(filter(None, re.split("[ ;-]", name.lower())))
    return name if is_usual else draft.value("Font", name, escape)
