"""Keep the ids from giving away what the texts hide."""
