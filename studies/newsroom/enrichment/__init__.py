"""What is worked out from an article's words: its description, keywords and places."""
