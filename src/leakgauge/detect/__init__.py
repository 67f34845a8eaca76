"""Finds personal data: recognizers and a token classifier, joined under the user's settings."""
