"""The deployment definitions that `leakgauge serve` offers by default."""
