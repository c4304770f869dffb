// The figures that packing.py stores, at the pot and score of the moment.

const NO_SUCH_PLAY = -1;

/** The lines of JSON that an element holds, compressed. */
async function unpack(id) {
  const bytes = Uint8Array.from(atob(document.getElementById(id).textContent), (letter) =>
    letter.charCodeAt(0),
  );
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"));
  return (await new Response(stream).text()).trim().split("\n");
}

/** A table's states: a map from each score's key to its ladder of pots, lowest first. */
async function loadLadders(id) {
  const states = [];
  const ladders = new Map();
  for (const line of await unpack(id)) {
    const { changes, ...state } = JSON.parse(line);
    const base = states[state.base]?.figures;
    state.figures = new Float64Array(changes.length);
    for (let at = 0, total = 0; at < changes.length; at++) {
      total += changes[at];
      state.figures[at] = total + (base ? base[at] : 0);
    }
    state.spots = Array.isArray(state.spots)
      ? state.spots.map(([seat, before, situation], at) => ({ seat, before, situation, at }))
      : states[state.spots].spots;
    states.push(state);
    const key = state.key.join();
    ladders.set(key, [...(ladders.get(key) ?? []), state]);
  }
  ladders.forEach((ladder) => ladder.sort((a, b) => a.pot - b.pot));
  return ladders;
}

/** The one or two states that stand for a pot: each with its share of play, and of dollars. */
function blend(ladder, pot) {
  const alone = (state) => [{ state, share: 1, scale: pot === null ? 1 : pot / state.pot }];
  const above = ladder.findIndex((state) => state.pot >= pot);
  if (above < 0) return alone(ladder.at(-1));
  const [low, high] = [ladder[above - 1], ladder[above]];
  if (!low || high.pot === pot) return alone(high);
  const along = (pot - low.pot) / (high.pot - low.pot);
  if (low.spots !== high.spots) return alone(along < 0.5 ? low : high);
  return [
    { state: low, share: 1 - along, scale: 1 - along },
    { state: high, share: along, scale: along },
  ];
}

function storedActions(game, state, spot, hand) {
  return game.actions.map((name, action) => {
    const at = (spot.at * game.actions.length + action) * game.hands.length + hand;
    const value = state.figures[state.figures.length / 2 + at] * state.step;
    return { name, percent: state.figures[at], value };
  });
}

/** What a hand may do, the fold first: each action's name, percent and value. */
function actionsOf(game, parts, spot, hand) {
  const stored = parts.map(({ state }) => storedActions(game, state, spot, hand));
  const sum = (action, read) =>
    parts.reduce((total, part, end) => total + read(part, stored[end][action]), 0);
  const actions = game.actions
    .map((name, action) => ({
      name,
      action,
      percent: Math.round(sum(action, (part, own) => part.share * own.percent)),
      value: sum(action, (part, own) => part.scale * own.value),
    }))
    .filter(({ action }) => stored.every((end) => end[action].percent !== NO_SUCH_PLAY));
  const taken = stored.map((end) => end.map(({ percent }) => percent > 0).join());
  if (taken[0] === taken.at(-1)) return actions;
  // The play turns somewhere between the two pots, and the values say on which side this one is.
  const best = bestBy(actions, ({ value }) => value);
  return actions.map((own) => ({ ...own, percent: own === best ? 100 : 0 }));
}

function bestBy(items, merit) {
  let [best, most] = [undefined, -Infinity];
  for (const item of items) {
    const own = merit(item);
    if (own > most) [best, most] = [item, own];
  }
  return best;
}

/** The actions that good play takes, the most usual first. */
const takenActions = (actions) =>
  actions.filter(({ percent }) => percent > 0).sort((a, b) => b.percent - a.percent);
const usualAction = (actions) => bestBy(actions, ({ percent }) => percent);
const isMixed = (actions) => takenActions(actions).length > 1;
const distinct = (items) => [...new Set(items)];
