"""How each family of games answers `guts advise`. `solver.cli.spots.Adviser` says what it needs."""
