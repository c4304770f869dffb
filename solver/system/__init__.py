"""What the machine provides: the cache, whole writes and progress bars."""
