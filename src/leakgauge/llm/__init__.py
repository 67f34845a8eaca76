"""Ask an OpenAI-compatible server, and trust nothing in its reply."""
