"""Hide the detected values."""
