"""Fine-tunes a token classifier. Only `network`, `fit` and `export` need torch."""
