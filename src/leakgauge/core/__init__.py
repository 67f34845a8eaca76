"""Records, spans, labels and figures: the types that every other layer speaks in."""
