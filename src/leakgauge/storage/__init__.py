"""What leakgauge keeps on disk between runs."""
