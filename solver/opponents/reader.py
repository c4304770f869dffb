"""From a notebook to a table."""

from collections import Counter, defaultdict
from functools import cache
from statistics import median_low

import numpy as np

from games.drop.stakes import best_folder_pays
from games.table import Table
from solver.algorithms.pot_grid import rung_near
from solver.opponents.home_table import HomeTable, from_my_left
from solver.opponents.names import ME
from solver.opponents.notebook import Notebook
from solver.reading.baseline import Baseline, Situations
from solver.reading.fitting import fit_habits
from solver.reading.sightings import Sightings
from solver.system.progress import track

POT_STEP = 2 ** (1 / 8)  # pots that are closer than this are solved as one
HABIT_ROWS = 5  # rows that it takes to tell which hands the notebook's keeper writes down

_Place = tuple[int, float, tuple[int, ...]]  # the seats, the pot, and the declarations so far


def read_table(notebook: Notebook) -> HomeTable:
    """Fit every player's habits. They are stated at the commonest seats and the middle pot."""
    ((seats, _),) = Counter(len(row.seats) for row in notebook.rows).most_common(1)
    pot = median_low(row.pot for row in notebook.rows)
    baseline = Baseline(notebook.rules.replace(seats=seats), pot)
    sightings, situations = _sightings(notebook, baseline)
    habits = {
        name: fit_habits(sightings[name], situations, baseline)
        for name in track(list(sightings), "Reading")
    }
    players = {name: habits[name] for name in from_my_left(notebook.names) if name in habits}
    return HomeTable(baseline.rules, pot, players, habits.get(ME))


def _sightings(notebook: Notebook, baseline: Baseline) -> tuple[dict[str, Sightings], Situations]:
    """By name, and the situations that they number."""
    best_only, rungs = _best_only(notebook, baseline), baseline.ladder.rungs
    best = int(rungs.argmax())
    pots: dict[float, float] = {}  # the first of the notebook's near each rung
    numbers: dict[_Place, int] = {}
    facts = defaultdict[str, list[tuple[int, bool, bool, int]]](list)
    for row in notebook.rows:
        pot = pots.setdefault(float(rung_near(row.pot, 1, POT_STEP)), row.pot)
        shown = [entry.hand for entry in row.rivals if entry.hand is not None]
        for entry, before in notebook.declarations(row):
            beaten = shown and best_only[row.contested] and entry.went_in == row.contested
            at_best = max(shown, key=rungs.__getitem__) if beaten else best
            seen, hand = (False, at_best) if entry.hand is None else (True, entry.hand)
            number = numbers.setdefault((len(row.seats), pot, before), len(numbers))
            facts[notebook.names[entry.player]].append((number, entry.went_in, seen, hand))
    sightings = {name: Sightings(*np.transpose(each)) for name, each in facts.items()}
    return sightings, _situations(list(numbers), baseline)


def _situations(places: list[_Place], baseline: Baseline) -> Situations:
    met, rules_for = [], cache(lambda seats: baseline.rules.replace(seats=seats))
    for seats, pot, before in places:
        playbook = baseline.playbook(rules_for(seats))
        solution = playbook.at(pot, playbook.solution.score)
        spot = solution.listed_spot([Table.ACTIONS[action] for action in before])
        met.append((rules_for(seats), spot, pot))
    return Situations.of(met)


def _best_only(notebook: Notebook, baseline: Baseline) -> tuple[bool, bool]:
    """Whether just the best hand is written down: where all are out, and of those who are in.

    Then the others' hands were worse, and to take them for any hand would read them as too tight.
    """
    seen: tuple[list[int], list[int]] = ([], [])  # how many hands of others each such row shows
    for row in notebook.rows:
        others = [entry for entry in row.rivals if entry.player != notebook.me]
        if len(others) > 1:
            seen[row.contested].append(sum(entry.hand is not None for entry in others))

    def just_one(counts: list[int]) -> bool:
        one, more = counts.count(1), sum(count > 1 for count in counts)
        return one >= HABIT_ROWS and one >= 10 * more and 2 * one >= len(counts)

    rules = baseline.rules
    ranked = baseline.one_way and not (rules.draw or rules.exchange)  # as they were held
    return ranked and best_folder_pays(rules) and just_one(seen[0]), ranked and just_one(seen[1])
