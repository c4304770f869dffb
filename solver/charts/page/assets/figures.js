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
    const { changes, listing, ...state } = JSON.parse(line);
    const base = states[state.base]?.figures;
    state.figures = new Float64Array(changes.length);
    for (let at = 0, total = 0; at < changes.length; at++) {
      total += changes[at];
      state.figures[at] = total + (base ? base[at] : 0);
    }
    state.spots = listing.rows ? spotMap(listing.rows) : states[listing].spots;
    state.sameAs = listing.rows ? listing.sameAs : states[listing].sameAs;
    states.push(state);
    const key = state.key.join();
    ladders.set(key, [...(ladders.get(key) ?? []), state]);
  }
  ladders.forEach((ladder) => ladder.sort((a, b) => a.pot - b.pot));
  return ladders;
}

/** A spot that is not listed itself may name the `listed` one that plays alike. */
const spotId = ({ seat, before, situation, listed }) =>
  listed ? spotId(listed) : [seat, before, situation].join("|");

function spotMap(rows) {
  const spots = rows.map(([seat, before, situation], at) => ({ seat, before, situation, at }));
  return new Map(spots.map((spot) => [spotId(spot), spot]));
}

/** The states on either side of a pot, the nearer first; or the one at it, or the last before it. */
function statesAround(ladder, pot) {
  const above = ladder.findIndex((state) => state.pot >= pot);
  if (above < 0) return [ladder.at(-1)];
  if (above === 0 || ladder[above].pot === pot) return [ladder[above]];
  const gap = (state) => Math.abs(state.pot - pot);
  return [ladder[above - 1], ladder[above]].sort((a, b) => gap(a) - gap(b));
}

/** What each of one or two states counts for at a pot: in the play, and in the dollars. */
function weights([one, other], pot) {
  if (!other) return [{ share: 1, scale: pot === null ? 1 : pot / one.pot }];
  const along = (pot - one.pot) / (other.pot - one.pot);
  return [1 - along, along].map((share) => ({ share, scale: share }));
}

/** `place` is the spot's in this state's list. */
function storedActions(game, state, place, hand) {
  return game.actions.map((name, action) => {
    const at = (place * game.actions.length + action) * game.hands.length + hand;
    const value = state.figures[state.figures.length / 2 + at] * state.step;
    return { name, percent: state.figures[at] ?? NO_SUCH_PLAY, value };
  });
}

/** What a hand may do, the fold first: each action's name, percent and value. */
function actionsOf(game, states, id, pot, hand) {
  const ends = states
    .map((state) => ({ state, own: storedActions(game, state, state.spots.get(id)?.at, hand) }))
    .filter(({ own }) => own.some(({ percent }) => percent !== NO_SUCH_PLAY));
  if (!ends.length) return [];
  const parts = weights(
    ends.map(({ state }) => state),
    pot,
  );
  const stored = ends.map(({ own }) => own);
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
