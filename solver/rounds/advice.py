"""The strategy's play for the very hand, with values from playing each action out."""

from functools import partial
from typing import NamedTuple

import numpy as np

from games.arrays import Bools, Floats
from games.rounds import RoundsRules
from games.rounds.knowledge import Knowledge
from solver.rounds.batches import play_out, winnings
from solver.rounds.kernels import Array
from solver.rounds.known_tables import possible_tables
from solver.rounds.strategy import RoundsStrategy
from solver.rounds.tables import legal_actions, take
from solver.rounds.turns import turns_at
from solver.rounds.unseen_cards import Redeal, each_action
from solver.system import cores

ISLANDS = 8  # in a wave
ISLAND_SIZE = 256
THINNING = 4  # tables replayed for each one played out, so that rare hands are found
WAVES = 2  # at a time, side by side
USUAL_TURNS = 900_000  # no more waves are started once this many have been played
MOST_WAVES = 16
CLEAR = 4  # nor once the best action leads by this many margins
SELDOM = 0.02  # an action that the strategy takes less often than this is not advised
UNSETTLED = 0.1  # a spread of its chances, over the histories that fit, that makes them matter


class Advice(NamedTuple):
    """Arrays are by action, with NaN for a taken pot. A margin is half of a 95% interval."""

    play: Floats  # how often to take each
    values: Floats  # dollars, from now to the end of the game
    margins: Floats
    lead_margin: float  # of what the best action gains over the next best
    chances: Floats  # how often the strategy takes each, over the histories that fit
    unsettled: bool  # whether its play depends on something that was not told
    deals: int

    @property
    def best(self) -> int:
        return int(self.play.argmax())

    @property
    def lead(self) -> float:
        return max(float(self.values[self.best] - np.nanmax(np.delete(self.values, self.best))), 0)


def search(strategy: RoundsStrategy, known: Knowledge, size: int = ISLAND_SIZE) -> Advice:
    """Everyone, the player included, follows the strategy afterwards. `size` is an island's."""
    seen, fits = possible_tables(strategy.rules, known)
    hopeless = _seen_to_lose(strategy.rules, seen)
    waves: list[tuple[Floats, int]] = []
    while True:
        numbers = range(len(waves), len(waves) + WAVES)
        waves += cores.in_threads(partial(_wave, strategy, seen, fits, size), numbers, "Dealing")
        advice = _advice(np.vstack([islands for islands, _ in waves]), hopeless, size)
        spent = sum(played for _, played in waves) >= USUAL_TURNS or len(waves) >= MOST_WAVES
        if spent or advice.lead > CLEAR * advice.lead_margin:
            return advice


def _seen_to_lose(rules: RoundsRules, seen: Array) -> Bools:
    """By action: whether someone who has declared that way showed better cards."""
    turn = turns_at(rules, seen)
    better = turn.shown[0, :, : turn.before.shape[1]] > turn.strengths[0, :, None]
    declared = turn.before[0] == 1 + np.arange(rules.pots)[:, None]
    return np.append(False, (better & declared).any(axis=1))


def _wave(
    strategy: RoundsStrategy, seen: Array, fits: list[Bools], size: int, number: int
) -> tuple[Floats, int]:
    """[island, figure, action] -> mean, and the turns that were played for them."""
    rules, places = strategy.rules, np.arange(ISLANDS * THINNING * size)
    cases, islands = places % len(seen), places // (THINNING * size)
    dealt = Redeal(strategy, seen, cases, islands, np.random.default_rng(number), fits).run()
    tables, (now, seat) = take(dealt, places[::THINNING]), seen[["round", "seat"]][0].tolist()
    legal = legal_actions(rules, tables)
    copies, won = each_action(strategy, tables, legal), np.full(legal.shape, np.nan)
    turns = play_out(rules, copies, strategy.blueprint.chances)
    won[legal], chances = winnings(rules, copies)[:, seat], strategy.chances(tables)
    figures = np.stack([won, strategy.values(tables), chances, chances**2], axis=1)
    turns += len(dealt) * (now * rules.seats + seat)
    return figures.reshape(ISLANDS, size, 4, -1).mean(axis=1), turns


def _advice(islands: Floats, hopeless: Bools, size: int) -> Advice:
    from scipy.special import stdtrit

    played, estimates, chances, squares = islands.mean(axis=0)
    unsettled = bool((squares - chances**2).max() > UNSETTLED**2)
    play = np.eye(len(chances))[np.nanargmax(estimates)] if unsettled else chances
    if play @ hopeless >= SELDOM and not hopeless[np.nanargmax(played)]:
        play = np.eye(len(chances))[np.nanargmax(played)]  # the strategy errs, whoever it plays
    play = play * (play >= SELDOM) / play[play >= SELDOM].sum()

    # An action that beats the strategy's play, when played out, does so by the errors of the
    # other bots, which no real player shares. So it is valued by the strategy's own estimate of
    # the gap, as are those in the mix, and its margin is widened to cover both figures.
    usual = np.nansum(play * played)
    by_estimate = usual + estimates - np.nansum(play * estimates)
    values = np.where((play > 0) | (played > usual), by_estimate, played)
    best, *others = np.lexsort([-values, np.arange(len(play)) != play.argmax()])
    samples, moved = islands[:, 0], values - played
    scale = stdtrit(len(samples) - 1, 0.975) / np.sqrt(len(samples))
    margins = scale * samples.std(axis=0, ddof=1) + abs(moved)
    lead_margin = scale * (samples[:, best] - samples[:, others[0]]).std(ddof=1)
    lead_margin += abs(moved[best] - moved[others[0]])
    deals = len(samples) * size
    return Advice(play, values, margins, float(lead_margin), chances, unsettled, deals)
