"""How exploitable a user's own policy is."""

from contextlib import suppress
from dataclasses import replace

from games.errors import InputError
from games.rules import Rules
from games.spiel import MAX_HANDS
from solver.bots.asking import Interview
from solver.bots.bot import Bot
from solver.bots.challenging import Challenge
from solver.bots.guests import Guest, usual_terms
from solver.bots.making import Player, make_bot
from solver.bots.playing import USUAL_MAX_HANDS, check_terms
from solver.bots.strategy import Strategy
from solver.drop import scoring
from solver.solution import Accuracy

TARGET_BY_PLAY = 1e-3


def exploitability(
    player: Player,
    rules: Rules | None = None,
    pot: float | None = None,
    *,
    games: int | None = None,
    max_hands: int = USUAL_MAX_HANDS,
    seed: int = 0,
) -> Accuracy:
    """What one seat can gain at a table where everyone plays as `player` does.

    `whole_game` is the policy's score; `exploitability` is the gain from one hand. They are
    counted where play depends only on the spot, the hand, the pot and the score. Anything else is
    a lower bound from `games` of up to `max_hands`. A policy's own game gives the rules and pot.
    """
    bot, pot, covered = _seated(player, rules, pot)
    check_terms(bot.rules, games, seed, pot, max_hands, 1)
    max_hands = min(int(max_hands), covered)
    one_hand = None
    with suppress(InputError):  # what cannot be counted is played, which raises any real fault
        interview = Interview(bot, pot, max_hands)
        if interview.thorough:
            one_hand = _one_hand(interview, pot)
            if interview.depends_on != "history":
                return replace(one_hand, whole_game=_whole_game(interview, pot))

    challenge = Challenge(bot, pot, max_hands, games and int(games), int(seed))
    gain, interval = (
        (one_hand.exploitability, one_hand.interval) if one_hand else challenge.one_hand()
    )
    # Luck must not count as a miss, so the target is widened by as much as the interval is wide.
    target = TARGET_BY_PLAY + (interval[1] - interval[0] if interval else 0)
    return Accuracy(gain, "lower-bound", target, interval, *challenge.whole_game())


def strategy_of(player: Player, rules: Rules | None = None, pot: float | None = None) -> Strategy:
    """How `player` plays a game's first hand, as a bot that plays every hand so."""
    bot, pot, _ = _seated(player, rules, pot)
    if isinstance(bot, Strategy):
        return bot
    return Strategy(bot.rules, Interview(bot, pot, USUAL_MAX_HANDS).opening, bot.name)


def _seated(player: Player, rules: Rules | None, pot: float | None) -> tuple[Bot, float, int]:
    """The bot, the first pot and the most hands that it can play."""
    bot = make_bot(player, rules)
    if isinstance(bot, Guest) and bot.one_player:
        raise InputError(f"give a list of {bot.rules.seats} OpenSpiel bots, one for each player")
    terms = usual_terms([bot], pot, MAX_HANDS)
    if isinstance(bot, Guest):
        from solver.bots.spiel import SpielPolicy

        bot = player.bot if type(player) is SpielPolicy else bot  # ours is quicker unwrapped
    return bot, *terms


def _one_hand(interview: Interview, pot: float) -> Accuracy:
    """The first hand, or a later one if history makes the policy play that one worse."""
    asked = [(interview.opening, pot, tuple[int, ...]())]
    if interview.depends_on == "history":
        asked.append(interview.later_hand())
    found = [scoring.exploitability(interview.rules, *hand) for hand in asked]
    return max(found, key=lambda accuracy: accuracy.exploitability)


def _whole_game(interview: Interview, pot: float) -> float:
    if interview.depends_on == "cards":
        return scoring.whole_game_gain(interview.rules, lambda *_: interview.opening, pot)
    return scoring.whole_game_gain(interview.rules, interview.at, pot)
