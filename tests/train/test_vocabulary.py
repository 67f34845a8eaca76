import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from tokenizers import Tokenizer, models

from leakgauge.detect.classifier.weights import Weights, round_to_int4, write_int8
from leakgauge.errors import SettingsError
from leakgauge.train.vocabulary import prune_vocabulary

SHARES = {"▁Haus": 0.3, "▁haus": 0.1, "tür": 0.2, "▁rare": 0.001, "▁дом": 0.2, "a": 0.0001, "▁,": 0.1, "王": 0.1}
PIECES = [(name, 0.0) for name in ("<s>", "<pad>", "</s>", "<unk>", "<mask>")]
PIECES += [(piece, math.log(share)) for piece, share in SHARES.items()]
PRUNED = prune_vocabulary(Tokenizer(models.Unigram(PIECES, 3)), {"Latin": 4, "Common": 5, "Han": 5})


@pytest.mark.parametrize(
    ("word", "pieces"),
    [
        (" HAUSTÜR", ["haus", "##tür"]),
        ("aa", ["a", "##a"]),
        (",", [","]),
        ("王", ["王"]),
        ("rare", ["[UNK]"]),
        ("дом", ["[UNK]"]),
    ],
)
def test_letters_and_the_most_frequent_pieces_of_the_named_scripts_stay(word, pieces):
    assert PRUNED.tokenizer().encode(word).tokens == ["[CLS]", *pieces, "[SEP]"]


def test_a_piece_is_the_mean_of_its_spellings_by_their_frequency():
    embeddings = PRUNED.embeddings(np.eye(len(PIECES), dtype=np.float32))
    assert embeddings[PRUNED.tokenizer().token_to_id("haus"), 5:7] == pytest.approx([0.75, 0.25], abs=0.05)
    assert PRUNED.tokenizer().token_to_id("[PAD]") == 0


def test_a_base_with_another_tokenizer_is_refused():
    with pytest.raises(SettingsError, match="vocabulary"):
        prune_vocabulary(Tokenizer(models.WordPiece({"a": 0})), {"Latin": 1})


@given(arrays(np.float32, (3, 6), elements=st.floats(-1, 1, width=32)))
def test_rounded_embeddings_are_stored_without_loss(tmp_path_factory, matrix):
    path, rounded = tmp_path_factory.mktemp("weights") / "model.safetensors", round_to_int4(matrix)
    write_int8(path, {"word_embeddings.weight": rounded})
    values, scale = Weights(path).int8("word_embeddings.weight")
    assert np.abs(values).max() <= 7
    assert Weights(path).floats("word_embeddings.weight") == pytest.approx(rounded, abs=1e-6)
    assert values / scale[:, None] == pytest.approx(rounded, abs=1e-6)
