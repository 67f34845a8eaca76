"""Have an LLM write each record anew, and check the result."""
