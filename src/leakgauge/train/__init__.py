"""Fine-tunes a token classifier. Only `network`, `callbacks`, `fit` and `export` need torch."""
