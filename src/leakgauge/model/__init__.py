"""What all other folders speak of: documents, spans, labels, policies and results."""
