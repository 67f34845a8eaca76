"""What the key of a field says about its value."""
