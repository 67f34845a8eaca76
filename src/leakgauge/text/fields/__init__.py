"""A text that is JSON: its strings and numbers, what they stand for, and which of them belong to its format."""
