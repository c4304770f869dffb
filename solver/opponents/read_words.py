"""A read in a player's words, with how sure it is."""

from games.cards import numbered
from games.money import dollars
from solver.bots.players import read_back
from solver.charts.words import capital
from solver.opponents.home_table import HomeTable
from solver.ranges import describe_range, parse_range
from solver.reading.baseline import Baseline
from solver.reading.habits import Habits

WORTH_SAYING = 0.05  # a rate of bluffs or slips; less is what anyone is allowed before the evidence
BIG_POT_FACTOR = 1.12  # on the odds, for each doubling
WIDE_WAVER = 1.35
SURE_HANDS = 500  # it takes far more to tell a trait than a threshold


def read_sentence(name: str, habits: Habits, table: HomeTable) -> str:
    """Such as "Ann: goes in with about K5 or better; likely between K2 and K9"."""
    if habits.plain:
        rules = table.usual_rules.replace(**table.changes or {})
        return f"{name}: {read_back(habits.plays, rules) or f'plays {habits.plays}'}."
    read = _threshold(habits, table.baseline)
    if habits.likely:
        loose, tight = habits.likely
        read += "; likely just that" if loose == tight else f"; likely between {loose} and {tight}"
    if habits.hands_seen:
        read += f", from {numbered(habits.hands_seen, 'hand')}"
    said = [f"{name}: {read}"]
    if habits.good_play >= 0.5:
        chance = min(habits.good_play, 0.99)
        said.append(f"The chance that this is simply good play is {chance:.0%}")
    if traits := "; ".join(_traits(habits)):
        said.append(f"Perhaps {traits}" if 0 < habits.hands_seen < SURE_HANDS else capital(traits))
    return f"{'. '.join(said)}."


def usual_sentence(table: HomeTable) -> str:
    """Where the reads hold, and what good play does there."""
    baseline = table.baseline
    first = ", first to declare" * (not baseline.rules.together)
    share = float(baseline.usual_spot.go_in @ baseline.hands.chances)
    return (
        f"Reads are for {baseline.rules.seats} seats and a pot of {dollars(table.usual_pot)}"
        f"{first}. There, good play goes in with {_top(share, baseline)}."
    )


def _threshold(habits: Habits, baseline: Baseline) -> str:
    dealt = baseline.hands
    go_in = parse_range(habits.plays, dealt)
    share = float(go_in @ dealt.chances)
    if abs(go_in - baseline.ladder.taking(share, dealt.chances)).max() > 0.01:
        return f"goes in with about {describe_range(go_in, dealt)}"
    return f"goes in with {_top(share, baseline, 'about ')}"


def _top(share: float, baseline: Baseline, about: str = "") -> str:
    if not 1e-9 < share < 1 - 1e-9:
        return f"{about}{'every' if share > 0.5 else 'no'} hand".replace("about", "almost")
    if not baseline.one_way:
        return f"{about}the best {share:.0%} of hands"
    return f"{about}{baseline.threshold_name(share)} or better ({share:.0%} of hands)"


def _traits(habits: Habits) -> list[str]:
    steady = habits.adjusts <= 0.15 and 1 / BIG_POT_FACTOR < habits.doubled_pot < BIG_POT_FACTOR
    follows = habits.adjusts >= 0.75 and habits.good_play < 0.5
    timid = habits.free_pots is not None and habits.free_pots < 0.8
    traits = {
        "adjusts to the pot and position much as good play does": follows,
        "pays little heed to pot or position": steady and habits.hands_seen > 0,
        "tightens as the pot grows": habits.doubled_pot <= 1 / BIG_POT_FACTOR,
        "loosens as the pot grows": habits.doubled_pot >= BIG_POT_FACTOR,
        "wavers from hand to hand": habits.wavers >= WIDE_WAVER,
        f"goes in with a worse hand {habits.bluffs:.0%} of the time": habits.bluffs >= WORTH_SAYING,
        f"folds a good one {habits.slips:.0%} of the time": habits.slips >= WORTH_SAYING,
        "lets pots go that nobody else can take": timid,
    }
    return [trait for trait, shown in traits.items() if shown]
