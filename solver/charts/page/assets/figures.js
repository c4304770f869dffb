// The figures that packing.py stores, at the pot and score of the moment.

const NO_SUCH_PLAY = -1;
const SAME_POT = 1e-9; // what scaling a pot by the stakes can be off by

/** The lines of JSON that an element holds, compressed. */
async function unpack(id) {
  const bytes = Uint8Array.from(atob($(id).textContent), (letter) => letter.charCodeAt(0));
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"));
  return (await new Response(stream).text()).trim().split("\n");
}

/** A table's states: a map from each score's key to its ladder of pots, lowest first. */
async function loadLadders(id) {
  const [states, ladders] = [[], new Map()];
  for (const line of await unpack(id)) {
    const { changes = [], ...state } = JSON.parse(line);
    const base = states[state.base]?.figures;
    state.figures = new Float32Array(changes.length);
    for (let at = 0, total = 0; at < changes.length; at++) {
      total += changes[at];
      state.figures[at] = total + (base ? base[at] : 0);
    }
    state.steps ??= states[state.base].steps;
    states.push(state);
    ladders.set(state.key.join(), [...(ladders.get(state.key.join()) ?? []), state]);
  }
  ladders.forEach((ladder) => ladder.sort((a, b) => a.pot - b.pot));
  return ladders;
}

/** The one or two states behind a pot, each with its share of the play and its dollars a step. */
function blendAt(ladder, kind, pot, scale) {
  const part = (state, share, times = share * scale) => ({
    state,
    share,
    unit: times * state.step,
  });
  if (kind === "none") return [part(ladder[0], 1)];
  if (kind === "any") return [part(ladder[0], 1, pot / ladder[0].pot)];
  const at = pot / scale;
  const above = ladder.findIndex((state) => state.pot >= at * (1 - SAME_POT));
  const [low, high] = [ladder[above - 1], ladder[above]];
  if (high?.pot <= at * (1 + SAME_POT)) return [part(high, 1)];
  if (!low || !high) return [];
  const along = (at - low.pot) / (high.pot - low.pot);
  return [part(low, 1 - along), part(high, along)];
}

/** Whether a spot's values may be more than 1% of the pot off, as solved or between two pots. */
const isUnsure = (blend, spot) =>
  blend.some(({ state }) => state.rough.includes(spot)) ||
  (blend.length > 1 && blend[0].state.unsure.includes(spot));

const sumOver = (blend, read) => blend.reduce((sum, part) => sum + read(part), 0);

/** What a hand may do at a spot: each action's name, percent and value. Empty if it is not held. */
function actionsOf(blend, spot, hand) {
  const [names, hands] = [blend[0].state.actions, now.game.hands.names.length];
  const actions = names.flatMap((name, action) => {
    const at = (spot * names.length + action) * hands + hand;
    const often = blend.map(({ state }) => state.figures[at]);
    if (often.includes(NO_SUCH_PLAY)) return [];
    const percent = sumOver(blend, ({ state, share }) => share * state.figures[at]);
    const value = sumOver(
      blend,
      ({ state: { figures }, unit }) => unit * figures[figures.length / 2 + at],
    );
    return { name, percent, value, turns: often[0] > 0 !== often.at(-1) > 0 };
  });
  if (!actions.some(({ turns }) => turns)) return actions;
  // The play turns somewhere between the two pots, and the values say on which side this one is.
  const best = bestBy(actions, ({ value }) => value);
  return actions.map((own) => ({ ...own, percent: own === best ? 100 : 0 }));
}

/** The actions that good play takes, the most usual first. */
const takenActions = (actions) =>
  actions.filter(({ percent }) => percent > 0).sort((a, b) => b.percent - a.percent);
const isMixed = (actions) => takenActions(actions).length > 1;

/** Those of `hands` that can be held at a spot, weakest first, and what each does there. */
function playsAt(blend, spot, hands) {
  return hands
    .map((hand) => ({ hand, actions: actionsOf(blend, spot, hand) }))
    .filter(({ actions }) => actions.length)
    .map((play) => ({ ...play, usual: bestBy(play.actions, ({ percent }) => percent).name }));
}
