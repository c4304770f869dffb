"""A best reply to a strategy, trained on finer buckets than the strategy has.

The hero plays the reply and every other seat plays the strategy. Each step samples what the
hero's actions are worth under its reply so far, and the reply takes whichever looks best.
"""

import numpy as np

from games.arrays import Bools, Floats, Ints
from solver.rounds.buckets import Cell, bucket, value_keys
from solver.rounds.checkpoints import nest, part
from solver.rounds.deals import GRADES, Array, pot_ways
from solver.rounds.estimates import Arrays, Estimates, Feature, Keys, combine
from solver.rounds.play import Tables, new_games
from solver.rounds.sampling import Outlook, carry_on, close_decisions, legal_gains, play_out
from solver.rounds.sight import TELLS, Sight
from solver.rounds.strategy import Strategy

FINER = 3  # buckets for each of the strategy's
MARGIN = 0.02  # the reply departs from the strategy only for this much of the pot
CAUTION = 300
MEMORY = 0.98


class Reply:
    def __init__(self, strategy: Strategy, corrections: Estimates) -> None:
        self.strategy = strategy
        self.corrections = corrections  # to the strategy's own estimates of each gain
        cells = strategy.buckets.features(np.arange(len(strategy.buckets)))
        self.gains = strategy.estimates.predict(value_keys(cells))[1:]  # [pot, cell]

    def act(self, sight: Sight, luck: Floats, hero: Bools) -> Array:
        actions = self.strategy.act(sight, luck, hero)
        tables = np.flatnonzero(hero)
        sight = sight.at(tables)
        usual, keys = self.read(sight)
        gains = legal_gains(usual + self.corrections.predict(keys), sight)
        better = gains.max(axis=0) > gains[actions[tables], np.arange(len(tables))] + MARGIN
        actions[tables[better]] = gains[:, better].argmax(axis=0)
        return actions

    def read(self, sight: Sight) -> tuple[Floats, Keys]:
        """The gains that the strategy expects, and where to find their corrections."""
        cells = self.strategy.cell(sight)
        keys = self._keys(sight, self.strategy.buckets.features(cells))
        return self.gains.take(cells, axis=1), keys

    def _keys(self, sight: Sight, cell: Cell) -> Keys:
        """Each table adds something that the strategy does not tell apart."""
        rules, turn = self.strategy.rules, combine(cell.round, cell.seat)
        sizes, counts, seen, _ = (combine(*each) for each in zip(*cell.sides, strict=True))
        beliefs = self.strategy.beliefs
        grades = [Feature(grade, GRADES) for grade in sight.grades]
        order = combine(*(Feature(action, len(rules.actions)) for action in sight.before))
        order = Feature(order.values, len(rules.actions) ** (rules.seats - 1))
        keys = {"both ways": combine(turn, counts, *(grade.coarse(8) for grade in grades))}
        for pot, way in enumerate(pot_ways(rules, sight.round)):
            side = cell.sides[pot]
            spot, rough = combine(turn, side.declarers), side.bucket.coarse(side.bucket.size // 8)
            finer = bucket(beliefs.winning_chance(sight, pot, way), FINER * side.bucket.size)
            later = beliefs.against_waiting(sight, pot, way, slice(sight.seat + 1, None))
            image = _rough_clue(sight.clues[way, sight.seat])
            keys |= {
                f"finer {pot}": combine(spot, side.size, finer),
                f"grade {pot}": combine(spot, side.seen, grades[way].coarse(4), rough),
                f"image {pot}": combine(spot, image, rough),
                f"waiting {pot}": combine(spot, side.seen, bucket(later, 8), rough),
                f"order {pot}": combine(turn, order, rough),
                f"table {pot}": combine(turn, sizes, counts, cell.race, seen, rough),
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
            sight = sight.at(tables)
            gains = reply.gains.take(reply.strategy.cell(sight), axis=1)
            return tables[close_decisions(gains, sight, rng)]

        deals = reply.strategy.shuffle(len(self.tables.number), rng)
        playout = play_out(self.outlook, deals, self.tables, reply.act, choose)
        usual, keys = zip(*(reply.read(sample.sight) for sample in playout.samples), strict=True)
        errors = np.hstack([sample.figures[1:] for sample in playout.samples]) - np.hstack(usual)
        joined = {
            name: Feature(np.concatenate([each[name].values for each in keys]), key.size)
            for name, key in keys[0].items()
        }
        reply.corrections.learn(joined, errors, np.ones(errors.shape[1]), CAUTION, MEMORY)
        self.tables = carry_on(playout.ends, self.new_games)

    def state(self) -> Arrays:
        return nest(tables=self.tables._asdict(), corrections=self.result())

    def restore(self, state: Arrays) -> None:
        self.tables = Tables(**part(state, "tables"))
        self.reply.corrections.tables = part(state, "corrections")

    def result(self) -> Arrays:
        return self.reply.corrections.tables


def _rough_clue(clues: Array) -> Feature:
    """The tell, or the grade that was shown, in eighths."""
    eighth = (clues - TELLS) % GRADES // (GRADES // 8)
    return Feature(np.where(clues < TELLS, clues, TELLS + eighth), TELLS + 8)
