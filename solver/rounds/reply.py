"""A best reply to a strategy, trained on finer buckets than the strategy has.

The hero plays the reply and every other seat plays the strategy. Each step samples what the
hero's actions are worth under its reply so far, and the reply takes whichever looks best.
"""

import numpy as np

from games.arrays import Bools, Floats, Ints
from solver.rounds.buckets import Cell, bucket, rough_clue
from solver.rounds.checkpoints import nest, part
from solver.rounds.deals import GRADES, Array, pot_ways
from solver.rounds.estimates import Arrays, Estimates, Feature, Keys, combine
from solver.rounds.play import Tables, new_games
from solver.rounds.sampling import Outlook, carry_on, close_decisions, play_out
from solver.rounds.sight import Sight, rivals
from solver.rounds.strategy import Strategy, estimate_gains

FINER = 3  # buckets for each of the strategy's
MARGIN = 0.02  # the reply departs from the strategy only for this much of the pot
CAUTION = 300


class Reply:
    def __init__(self, strategy: Strategy, corrections: Estimates) -> None:
        self.strategy = strategy
        self.corrections = corrections  # to the strategy's own estimates of each gain

    def act(self, sight: Sight, luck: Floats, hero: Bools) -> Array:
        actions = self.strategy.act(sight, luck, hero)
        tables = np.flatnonzero(hero)
        sight = sight.at(tables)
        gains, keys = self.read(sight)
        gains[1:] += self.corrections.predict(keys)
        better = gains.max(axis=0) > gains[actions[tables], np.arange(len(tables))] + MARGIN
        actions[tables[better]] = gains[:, better].argmax(axis=0)
        return actions

    def read(self, sight: Sight) -> tuple[Floats, Keys]:
        """The gains that the strategy expects, and where to find their corrections."""
        cells = self.strategy.buckets.features(self.strategy.cell(sight))
        return estimate_gains(self.strategy.estimates, cells), self._keys(sight, cells)

    def _keys(self, sight: Sight, cell: Cell) -> Keys:
        """The tables cut finer than the strategy's cells, or by things that those leave out."""
        rules, turn = self.strategy.rules, combine(cell.round, cell.seat)
        sizes = combine(*(side.size for side in cell.sides))
        counts = combine(*(side.declarers for side in cell.sides))
        beliefs, actions = self.strategy.beliefs, len(rules.actions)
        grades = [Feature(grade, GRADES) for grade in sight.grades]
        orders = actions ** (rules.seats - 1)
        order = Feature(actions ** np.arange(sight.seat) @ sight.before, orders)
        keys = {"both ways": combine(turn, counts, *(grade.coarse(8) for grade in grades))}
        for pot, way in enumerate(pot_ways(rules, sight.round)):
            side = cell.sides[pot]
            spot, rough = combine(turn, side.declarers), side.bucket.coarse(side.bucket.size // 8)
            finer = bucket(beliefs.winning_chance(sight, pot, way), FINER * side.bucket.size)
            later = beliefs.against_waiting(sight, pot, way, slice(sight.seat + 1, None))
            image = rough_clue(sight.clues[way, sight.seat], 16)
            surprise = beliefs.surprise(sight, pot, way, FINER * side.surprise.size)
            best_clue = (sight.clues[way] * rivals(sight.before, pot + 1, rules.seats)).max(axis=0)
            keys |= {
                f"rival {pot}": combine(spot, rough_clue(best_clue, 16), rough),
                f"finer {pot}": combine(spot, side.size, finer),
                f"grade {pot}": combine(spot, side.standing, grades[way].coarse(4), rough),
                f"surprise {pot}": combine(spot, side.standing, surprise),
                f"image {pot}": combine(spot, image, rough),
                f"waiting {pot}": combine(spot, side.standing, bucket(later, 8), rough),
                f"order {pot}": combine(turn, order, rough),
                f"table {pot}": combine(turn, sizes, counts, cell.race, rough),
            }
        if rules.legs:
            score = (Feature(legs, rules.legs_to_win) for legs in sight.legs)
            keys["score"] = combine(cell.seat, counts, *score, rough.coarse(2))
        return keys


class ReplyTraining:
    """A job for `checkpoints.run`, whose result is the tables of a reply's corrections."""

    def __init__(self, strategy: Strategy, outlook: Outlook, pot: float, tables: int) -> None:
        rules = strategy.rules
        self.outlook = outlook
        self.new_games = new_games(rules, pot, np.arange(tables) % rules.seats)
        # All that follows changes from step to step.
        self.reply = Reply(strategy, Estimates(rules.pots))
        self.tables = self.new_games

    def step(self, rng: np.random.Generator) -> None:
        reply = self.reply

        def choose(sight: Sight, hero: Bools) -> Ints:
            tables = np.flatnonzero(hero)
            cells = reply.strategy.cell(sight.at(tables))
            return tables[close_decisions(reply.strategy.gains(cells), rng)]

        deals = reply.strategy.shuffle(len(self.tables.number), rng)
        playout = play_out(self.outlook, deals, self.tables, reply.act, choose)
        usual, keys = zip(*(reply.read(sample.sight) for sample in playout.samples), strict=True)
        found = np.hstack([sample.figures for sample in playout.samples])
        errors = np.nan_to_num(found - np.hstack(usual), posinf=0)[1:]
        joined = {
            name: Feature(np.concatenate([each[name].values for each in keys]), key.size)
            for name, key in keys[0].items()
        }
        reply.corrections.learn(joined, errors, np.ones(errors.shape[1]), CAUTION, inertia=1)
        self.tables = carry_on(playout.ends, self.new_games)

    def state(self) -> Arrays:
        return nest(tables=self.tables._asdict(), corrections=self.result())

    def restore(self, state: Arrays) -> None:
        self.tables = Tables(**part(state, "tables"))
        self.reply.corrections.tables = part(state, "corrections")

    def result(self) -> Arrays:
        return self.reply.corrections.tables
