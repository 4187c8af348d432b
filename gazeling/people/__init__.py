"""Steps 2 and 3 for a conversation: every face, who is who, and where each sits."""
