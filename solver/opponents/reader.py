"""From a notebook to a table."""

from collections import Counter
from statistics import median_low

from solver.opponents.evidence import gather_clues
from solver.opponents.fitting import fit_habits
from solver.opponents.home_table import HomeTable, from_my_left
from solver.opponents.names import ME
from solver.opponents.notebook import Notebook
from solver.opponents.yardstick import Yardstick
from solver.system.progress import track


def read_table(notebook: Notebook) -> HomeTable:
    """Fit every player's habits. They are stated at the commonest seats and the middle pot."""
    ((seats, _),) = Counter(len(row.seats) for row in notebook.rows).most_common(1)
    pot = median_low(row.pot for row in notebook.rows)
    yardstick = Yardstick(notebook.rules.replace(seats=seats), pot)
    clues = dict(zip(notebook.names, gather_clues(notebook, yardstick), strict=True))
    seen = [name for name in clues if len(clues[name].went_in)]
    habits = {name: fit_habits(clues[name], yardstick) for name in track(seen, "Reading")}
    players = {name: habits[name] for name in from_my_left(notebook.names) if name in habits}
    return HomeTable(yardstick.rules, pot, players, habits.get(ME))
