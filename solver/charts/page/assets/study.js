// Every hand at once: a grid, or where there is none, runs of hands that play alike.

const PLAY_CLASSES = ["out", "in", "other"];

const playClass = (actions) =>
  isMixed(actions) ? "mixes" : PLAY_CLASSES[usualAction(actions).action];

/** What the best other action is worth over the fold, in few characters. */
function gainText([fold, ...others]) {
  if (!others.length) return "";
  const gain = Math.max(...others.map(({ value }) => value)) - fold.value;
  const sign = Math.abs(gain) < 0.005 ? "" : gain < 0 ? "-" : "+";
  return sign + Math.abs(gain).toFixed(Math.abs(gain) < 100 ? 2 : 0);
}

function tile(game, { hand, actions }, title, note, choose) {
  const own = button("", () => choose(game.hands[hand]), playClass(actions));
  own.append(element("b", title), element("small", note));
  own.dataset.hand = game.hands[hand];
  own.ariaLabel = `${title}: ${actionText(actions)}`;
  own.style.setProperty("--often", `${100 - actions[0].percent}%`);
  return own;
}

function gridTiles(game, plays, choose) {
  const byHand = new Map(plays.map((play) => [play.hand, play]));
  const columns = Math.max(...game.grid.map((row) => row.length));
  $("grid").style.setProperty("--columns", columns);
  return game.grid.flatMap((row) =>
    seatNumbers(columns).map((at) => {
      const play = byHand.get(row[at]);
      if (!play) return element("span");
      return tile(game, play, game.labels[play.hand], gainText(play.actions), choose);
    }),
  );
}

/** Each run is told by its weakest hand, which is the one to remember. */
function runTiles(game, plays, choose) {
  return runsOf(plays, ({ actions }) => actionText(actions))
    .reverse()
    .map((run) => {
      const title = distinct([run[0], run.at(-1)]).map(({ hand }) => handWords(game, hand));
      return tile(game, run[0], title.join(" to "), actionText(run[0].actions), choose);
    });
}

function showStudy(game, plays, chosen, choose) {
  const tiles = (game.grid ? gridTiles : runTiles)(game, plays, choose);
  for (const own of tiles) own.ariaPressed = own.dataset.hand === game.hands[chosen ?? -1];
  $("grid").classList.toggle("runs", !game.grid);
  refill($("grid"), tiles);
  const [fold, ...others] = game.actions;
  $("key").replaceChildren(
    ...others.map((name, at) => element("span", name, PLAY_CLASSES[at + 1])),
    element("span", "toss-up", "mixes"),
    element("span", fold, "out"),
  );
}

// The slider is quadratic, to give the small pots, where play changes fastest, more of its length.
const slidPot = (top) => Math.max(1, Math.round(100 * top * ($("slider").value / 1000) ** 2)) / 100;

function showSlider(pot, top) {
  if (slidPot(top) !== pot) $("slider").value = 1000 * Math.sqrt(pot / top);
}
