"""A match of Pass the Trash is played one table at a time."""


def can_batch(bots: object) -> bool:
    return False
