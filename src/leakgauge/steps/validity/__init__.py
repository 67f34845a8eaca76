"""Ask an LLM whether each detection is right."""
