// A game of rounds has thresholds in place of figures. This reads them as guide.py does.

/** The ways that can be played at the `end` of a walk, each with its hands and thresholds. */
function guidedWays(guide, { end, before, own }) {
  const { game, play, order } = now;
  const legs = (people) =>
    Math.max(0, ...people.map((one) => (game.race ? countOf(game.race, play, one) : 0)));
  const played = before.filter(({ word, options }) => word !== options[0]);
  const { ways } = guide.rounds[end.round];
  return end.ways.map((action, open) => {
    const way = ways.findIndex((other) => other.action === action);
    const same = played.filter(({ word }) => word === action).length;
    const facts = {
      same,
      other: played.length - same,
      shown: Math.max(guide.shown.answers.indexOf(own[open]?.answer), 0),
      seat: before.length,
      closed: ways.length - end.ways.length,
      legs: legs([order[now.place]]),
      rival_legs: legs(order.filter(({ id }) => id !== YOU)),
      rival_in_legs: legs(played.map(({ person }) => person)),
      pot: guide.pot_edges.filter((edge) => now.pot / now.scale >= edge * (1 - SAME_POT)).length,
    };
    const places = [end.round, way, ...guide.facts.map((name) => facts[name]), 0];
    const sizes = guide.shape;
    const at = places.reduce(
      (sum, place, axis) => sum * sizes[axis] + Math.min(place, sizes[axis] - 1),
      0,
    );
    return { ...ways[way], thresholds: guide.thresholds.slice(at, at + guide.steps) };
  });
}

/** A way's hands, as hands.js takes them. */
function namedHands({ action, hands }, several) {
  const keys = distinct(hands.map(([first]) => first));
  return {
    prompt: several ? `Tap your best ${action} hand.` : "Tap your best hand.",
    keys,
    taps: hands.map(([first]) => [keys.indexOf(first)]),
    question: "Which one?",
    kinds: hands.map(([, second]) => second),
    words: hands.map(([, , name]) => name),
  };
}

/** `held` has the user's hand for each way, where it is known. */
function guidedAdvice(ways, held, fold) {
  const sentences = ways.map(({ action, hands, thresholds: [least] }) => {
    if (least >= hands.length) return `Never ${action}.`;
    if (least < 0) return `${capital(action)} with ${hands[-least - 1][2]} or worse.`;
    return `${capital(action)} with ${least ? `${hands[least][2]} or better` : "any hand"}.`;
  });
  const rule = sentences.join(" ");
  if (held.includes(undefined)) return { rule };
  const passes = (hand) => (least) => (least < 0 ? hand < -least : hand >= least);
  const passed = (way) => way.thresholds.filter(passes(held[ways.indexOf(way)])).length;
  const best = bestBy(ways, passed);
  return { rule, actions: [{ name: passed(best) ? best.action : fold, percent: 100 }] };
}
