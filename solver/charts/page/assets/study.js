// Every hand at once: a grid, or where there is none, runs of hands that play alike.

function playClass(actions) {
  if (isMixed(actions)) return "mixes";
  const fold = now.blend?.[0].state.actions[0] ?? now.walked.turn.options[0];
  return takenActions(actions)[0].name === fold ? "out" : "in";
}

/** What the best other action is worth over the fold, in few characters. */
function gainText([fold, ...others]) {
  if (!others.length) return "";
  const gain = Math.max(...others.map(({ value }) => value)) - fold.value;
  const sign = Math.abs(gain) < 0.005 ? "" : gain < 0 ? "-" : "+";
  return sign + Math.abs(gain).toFixed(Math.abs(gain) < 100 ? 2 : 0);
}

function tile({ hand, actions }, title, note, slot) {
  const choose = () => fill(slot, holding(slot.hands, hand));
  const own = button([element("b", title), element("small", note)], choose, {
    className: playClass(actions),
    ariaLabel: `${title}: ${actionText(actions)}`,
    ariaPressed: hand === handIn(slot),
  });
  own.style.setProperty("--often", `${100 - actions[0].percent}%`);
  return own;
}

function gridTiles(plays, slot, unsure) {
  const { grid, labels } = slot.hands;
  const byHand = new Map(plays.map((play) => [play.hand, play]));
  const columns = Math.max(...grid.map((hands) => hands.length));
  $("grid").style.setProperty("--columns", columns);
  return grid.flatMap((hands) =>
    Array.from({ length: columns }, (_, at) => {
      const play = byHand.get(hands[at]);
      return play
        ? tile(play, labels[play.hand], unsure ? "" : gainText(play.actions), slot)
        : element("span");
    }),
  );
}

/** Each run is told by its weakest hand, which is the one to remember. */
function runTiles(plays, slot) {
  return runsOf(plays, ({ actions }) => actionText(actions))
    .reverse()
    .map((run) => {
      const ends = distinct([run[0], run.at(-1)]).map(({ hand }) => handText(slot.hands, hand));
      return tile(run[0], ends.join(" to "), actionText(run[0].actions), slot);
    });
}

function showStudy({ plays, slots: [slot], actions, text, unsure }) {
  const [fold, other] = now.blend[0].state.actions;
  const swatch = (name, className) => element("span", name, { className });
  $("grid").className = slot.hands.grid ? "" : "runs";
  refill("grid", (slot.hands.grid ? gridTiles : runTiles)(plays, slot, unsure));
  refill("key", [swatch(other, "in"), swatch("toss-up", "mixes"), swatch(fold, "out")]);
  say("tapped", actions && `${slotText(slot)}: ${actionText(actions)}. ${text}`);
}
