"""The quality of surrogates. The rules read only the text, and share no code with the generators that they check."""
