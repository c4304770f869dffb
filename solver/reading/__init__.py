"""Reading a player: from what they were seen to do, to their habits, and from those to play."""
