"""The typed form of `metrics.json`, and of the other figures that leakgauge stores or prints. It needs no pandas."""
