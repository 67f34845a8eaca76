"""Stand-ins that last over the turns of a conversation, and the way back from them."""
