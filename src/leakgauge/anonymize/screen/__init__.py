"""Look for personal data in the cells that are published as they are: ids and kept columns."""
