"""A person at the table: a game told in words, hints and drills."""
