"""Every game as the OpenSpiel game `python_guts`, which importing this registers."""

from games.spiel.game import MAX_HANDS, GutsGame, spiel_game, unwrapped_game
from games.spiel.state import GutsState

__all__ = ["MAX_HANDS", "GutsGame", "GutsState", "spiel_game", "unwrapped_game"]
