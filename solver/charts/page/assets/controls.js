// The controls that describe the table.

const SITUATION_TITLES = { trade: "In the trade you", rounds: "Round" };

function showTable(here) {
  const { view, game, table } = now;
  const left = seatsLeft(game, view);
  say("name", cards.length === 1 && game.name);
  say("message", here.warnings.filter(Boolean).join(" "));
  $("game").hidden = cards.length === 1;
  $("game").value = view.game;
  $("next").hidden = !game.inTurn;
  $("position-field").hidden = !game.inTurn || !left.includes(view.seat);
  fillMenu($("position"), [...left.keys()], left.indexOf(view.seat), (position) =>
    positionText(game, position, left.length),
  );
  $("pot-title").textContent = game.family === "rounds" ? "Start pot" : "Pot ($)";
  $("pot-field").hidden = table.pots === "none";
  if (now.typed && typedDollars($("pot").value) !== view.pot) $("pot").value = potText(view.pot);
  const counts = distinct(game.tables.map(({ seats }) => seats)).sort((a, b) => a - b);
  fillMenu($("seats"), counts, view.seats);
  const weenies = [false, true].filter((weenie) => tableNumber(game, { ...view, weenie }) >= 0);
  $("weenie-field").hidden = weenies.length < 2;
  fillMenu($("weenie"), weenies, view.weenie, (on) => (on ? "on" : "off"));
  showScore();
  showEarlierActions(here);
  showSituation(here);
}

function showScore() {
  const { view, game } = now;
  $("score-field").hidden = !game.race || (!hasLives(game) && game.race.steps.length === 1);
  if (!game.race) return;
  $("score-title").textContent = capital(game.race.name);
  // The user comes first and the rest clockwise, so each player keeps a button from deal to deal.
  const buttons = seatNumbers(view.seats).map((fromUser) => {
    const seat = (view.seat + fromUser) % view.seats;
    const tap = ({ score }) => ({ score: score.with(seat, nextCount(game, score[seat])) });
    const count = countText(game, view.score[seat]);
    const gone = hasLives(game) && !view.score[seat];
    return playerButton(playerText(game, view, seat), count, () => change(tap), gone ? "out" : "");
  });
  refill($("score"), buttons);
}

function showEarlierActions({ spots, spot }) {
  const { view, game } = now;
  const secondChance = spots?.find(({ before }) => isSecondChance(before, view.seats));
  $("before-field").hidden = !spot?.before.length && !secondChance;
  if ($("before-field").hidden) return;
  const left = seatsLeft(game, view);
  const buttons = earlierActions(spots, spot, view.seats).map((earlier) => {
    const { word, step, place, again, options } = earlier;
    const before = spot.before.with(step, options[(options.indexOf(word) + 1) % options.length]);
    const tap = () => ({
      before: nearestSpot(spots, { ...view, before }, view.seats, step).before,
    });
    const name = playerText(game, view, left[place]) + (again ? ", again" : "");
    const quiet = word === "out" || word === "keep";
    const own = playerButton(name, word, () => change(tap), quiet ? "" : "in");
    own.disabled = options.length < 2;
    return own;
  });
  refill($("before"), buttons);
  const again = isSecondChance(spot.before, view.seats);
  $("again").hidden = !secondChance;
  $("again").ariaPressed = again;
  $("again").onclick = () => change(() => ({ before: again ? [] : secondChance.before }));
}

function showSituation({ spots, spot }) {
  const situations = spot ? situationsOf(spots, spot) : [];
  // A round is known before the declarations, and a card handed over only after them.
  const next = $(now.game.family === "rounds" ? "before-field" : "score-field");
  if ($("situation-field").nextElementSibling !== next) next.before($("situation-field"));
  $("situation-field").hidden = situations.length < 2;
  $("situation-title").textContent = SITUATION_TITLES[now.game.family] ?? "Situation";
  fillMenu($("situation"), situations, spot?.situation, (text) => text || "nothing more");
}
