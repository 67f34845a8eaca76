"""What an incremental series has done so far, and what is left for this run."""
