"""Cuts a multilingual SentencePiece vocabulary down to a small, uncased WordPiece one.

Letter case reaches the model as a word shape, so one piece stands for all its spellings. WordPiece loads in a fraction
of the time and memory that a unigram model of this size needs.
"""

import json
import math
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
import regex
from tokenizers import Tokenizer, models, normalizers, pre_tokenizers, processors

from leakgauge.detect.classifier.checkpoint import Floats
from leakgauge.detect.classifier.weights import round_to_int4
from leakgauge.errors import SettingsError
from leakgauge.text.normalization import HAN_AND_KANA

# Padding comes first: training takes the token 0 for it.
_SPECIAL = {"[PAD]": "<pad>", "[UNK]": "<unk>", "[CLS]": "<s>", "[SEP]": "</s>", "[MASK]": "<mask>"}
_WORD_START, _CONTINUATION = "▁", "##"
_IN_WORDS = regex.compile(rf"[[\p{{L}}\p{{M}}\p{{N}}]--[{HAN_AND_KANA}]]+", regex.V1)
_DOT_ABOVE = "\u0307"  # left over from İ in lower case

Sources = dict[int, float]
"""The base's pieces that one piece stands for, each with its probability."""


@dataclass(frozen=True)
class PrunedVocabulary:
    pieces: dict[str, Sources]

    def tokenizer(self) -> Tokenizer:
        ids = {piece: number for number, piece in enumerate(self.pieces)}
        tokenizer = Tokenizer(models.WordPiece(ids, unk_token="[UNK]"))
        steps = [normalizers.NFKC(), normalizers.Lowercase(), normalizers.Replace(_DOT_ABOVE, "")]
        tokenizer.normalizer = normalizers.Sequence(steps)
        tokenizer.pre_tokenizer = pre_tokenizers.WhitespaceSplit()
        tokenizer.post_processor = processors.BertProcessing(("[SEP]", ids["[SEP]"]), ("[CLS]", ids["[CLS]"]))
        return tokenizer

    def embeddings(self, base: Floats) -> Floats:
        """Rounded as the export stores them, so that training sees the same values."""
        rows = [np.average(base[list(one)], axis=0, weights=list(one.values())) for one in self.pieces.values()]
        return round_to_int4(np.array(rows, np.float32))


def prune_vocabulary(tokenizer: Tokenizer, sizes: Mapping[str, int]) -> PrunedVocabulary:
    """Keeps the most frequent pieces of each Unicode script in `sizes`, and the letters that spell the rest."""
    model = json.loads(tokenizer.to_str())["model"]
    ids = tokenizer.get_vocab()
    if model["type"] != "Unigram" or not ids.keys() >= set(_SPECIAL.values()):
        raise SettingsError("`vocabulary` needs a base with XLM-R's tokenizer, as the multilingual MiniLM has.")
    merged = _merge_spellings(model["vocab"])
    ranked = sorted(merged, key=lambda piece: (not _is_letter(piece), -sum(merged[piece].values())))
    pieces: dict[str, Sources] = {ours: {ids[theirs]: 1.0} for ours, theirs in _SPECIAL.items()}
    for script, size in sizes.items():
        written_in = regex.compile(rf"(?:{_CONTINUATION})?[\p{{Script={script}}}\p{{Script=Inherited}}]+").fullmatch
        pieces |= {piece: merged[piece] for piece in list(filter(written_in, ranked))[:size]}
    return PrunedVocabulary(pieces)


def _merge_spellings(scored: list[tuple[str, float]]) -> dict[str, Sources]:
    merged: dict[str, Sources] = defaultdict(dict)
    for number, (piece, score) in enumerate(scored):
        spelling = piece.removeprefix(_WORD_START).lower().replace(_DOT_ABOVE, "")
        if _IN_WORDS.fullmatch(spelling):
            merged[spelling if piece.startswith(_WORD_START) else _CONTINUATION + spelling][number] = math.exp(score)
        elif len(spelling) == 1:  # a symbol or a character of an unspaced script is always a word of its own
            merged[spelling][number] = math.exp(score)
    for piece in list(filter(_is_letter, merged)):
        letter = piece[-1]
        merged.setdefault(letter, merged[piece])
        merged.setdefault(_CONTINUATION + letter, merged[piece])
    return merged


def _is_letter(piece: str) -> bool:
    return len(piece.removeprefix(_CONTINUATION)) == 1 and _IN_WORDS.fullmatch(piece[-1]) is not None
