"""Reading the play of a game whose pot is split between the high hand and the low."""
