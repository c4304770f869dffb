"""The rules of guts and its variants. Importing this registers `python_guts` with OpenSpiel."""

from games.errors import InputError
from games.families import describe, new_table
from games.loading import catalogue, load_rules
from games.rules import Rules
from games.spiel import spiel_game

__all__ = ["InputError", "Rules", "catalogue", "describe", "load_rules", "new_table", "spiel_game"]
