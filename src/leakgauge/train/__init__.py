"""Fine-tunes a token classifier on gold and generated text. Only `network`, `fit` and `export` need torch."""
