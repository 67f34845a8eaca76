"""The flat frames that pass between steps, and the checks on them."""
