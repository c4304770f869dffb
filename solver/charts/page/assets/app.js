// The page: a change of view loads what it needs, is drawn, and goes into the address.

const cards = [...$("cards").querySelectorAll("article")];
const games = new Map();
const now = { view: null, game: null, table: null, ladders: null, typed: true };
let queue = Promise.resolve();

/** Changes wait their turn, since one may have to unpack a table. */
function enqueue(work) {
  $("app").ariaBusy = true;
  const own = (queue = queue.then(work).catch(reportError));
  own.then(() => ($("app").ariaBusy = own !== queue));
}

/** `changes` gives them from the view as it is by then. */
const change = (changes, anew = false) =>
  enqueue(async () => show({ ...now.view, ...(await changes(now.view)) }, anew));
const chooseHand = (hand) => change(() => ({ hand }));

async function loadGame(number) {
  if (!games.has(number)) {
    const game = JSON.parse((await unpack(`game-${number}`))[0]);
    game.ranks = handRanks(game);
    game.deck = game.ranks && RANKS.filter((rank) => game.ranks.some((own) => own.includes(rank)));
    game.suffixes = game.ranks && distinct(game.hands.map(suffixOf));
    if (!game.opening.score.length) game.opening.score = freshScore(game, game.opening.seats);
    games.set(number, game);
  }
  return games.get(number);
}

async function show(view, anew) {
  const game = await loadGame(view.game);
  const table = game.tables[tableNumber(game, view)];
  if (table !== now.table) {
    now.ladders = await loadLadders(`table-${view.game}-${tableNumber(game, view)}`);
  }
  if (game !== now.game) $("own-card").replaceChildren(cards[view.game]);
  Object.assign(now, { view, game, table });
  const here = whereNow();
  if (here.spot) Object.assign(view, { before: here.spot.before, situation: here.spot.situation });
  showTable(here);
  showAnswer(here);
  showFooter(here);
  $("app").hidden = false;
  $("cards").hidden = true;
  remember(view, anew);
}

/** The states and the spot for the view, and anything that the user must be told about them. */
function whereNow() {
  const { view, game, table, ladders } = now;
  const { key, place } = scoreKey(game, view);
  if (place < 0) return { warnings: ["You have no lives left."] };
  if (key.length === 1) return { warnings: ["You are the last player left, and take the pot."] };
  if (!now.typed) return { warnings: ["Type the pot in dollars, like 5.40."] };
  const ladder = ladders.get(key.join()) ?? nearestLadder(game, ladders, key, place);
  if (!ladder) return { warnings: [`This page has no figures for ${key.length} players.`] };
  const parts = blend(ladder, table.pots === "none" ? null : view.pot);
  const { state } = bestBy(parts, ({ share }) => share);
  const spots = ownSpots(game, state.spots, place);
  const spot = nearestSpot(spots, view, view.seats);
  if (!spot) return { warnings: ["This page has no figures for your seat."] };
  const warnings = [
    state.key.join() !== key.join() &&
      `This page lacks these ${game.race.name}, so it answers for the nearest: ` +
        `${state.key.join(", ")}, where you have ${state.key[place]}.`,
    potWarning(ladder),
    state.unreached.includes(spot.at) && game.unreached,
    table.missed && table.accuracy,
  ];
  return { ladder, parts, place, spots, spot, warnings };
}

function potWarning(ladder) {
  const [low, high, pot] = [ladder[0].pot, ladder.at(-1).pot, now.view.pot];
  if (["none", "any"].includes(now.table.pots) || (low <= pot && pot <= high)) return "";
  const held = low === high ? "only a pot of" : pot < low ? "pots from" : "pots up to";
  return `This page has ${held} ${dollars(pot < low ? low : high)}, so it plays as at that pot.`;
}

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
    const tap = () => ({ before: nearestSpot(spots, { ...view, before }, view.seats, step).before });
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
  $("situation-field").hidden = situations.length < 2;
  $("situation-title").textContent = { trade: "In the trade you", rounds: "Round" }[now.game.family] ?? "Situation";
  fillMenu($("situation"), situations, spot?.situation, (text) => text || "nothing more");
}

function showAnswer({ ladder, parts, spot }) {
  const { view, game, table } = now;
  const plays = (spot ? [...game.hands.keys()] : [])
    .map((hand) => ({ hand, actions: actionsOf(game, parts, spot, hand) }))
    .filter(({ actions }) => actions.length)
    .map((play) => ({ ...play, usual: usualAction(play.actions).action }));
  const hand = tappedHand(game, view.hand);
  const actions = plays.find((play) => play.hand === hand)?.actions;
  if (game.ranks) showRankKeys(game, view.hand, chooseHand);
  else showHandMenu(game, plays, view.hand, chooseHand);
  $("answer").className = actions ? playClass(actions) : "";
  $("held").textContent = handText(game, view.hand);
  $("action").textContent = actions ? capital(actionText(actions)) : "";
  say("values", spot && (actions ? valuesText(actions) : promptText(hand)));
  say("rule", plays.length && (actions && isMixed(actions) ? mixText(actions) : ruleText(game, plays)));
  say("tapped", actions && `${handText(game, view.hand)}: ${actionText(actions)}. ${valuesText(actions)}`);
  const turns = actions && table.pots === "exact" && turnsText(game, ladder, spot, hand, view.pot);
  say("turns", turns && `${handText(game, view.hand)} is ${turns}.`);
  if ($("study").open) showStudy(game, plays, hand, chooseHand);
  $("slider").hidden = !ladder || ladder.length < 2;
  if (ladder) showSlider(view.pot, ladder.at(-1).pot);
  $("slider").oninput = () => setPot(slidPot(ladder.at(-1).pot));
}

function promptText(hand) {
  const { game, view } = now;
  if (hand !== undefined) return "You cannot hold that here. Check what came before you.";
  if (!game.ranks) return "Pick your hand below.";
  if (isComplete(game, view.hand)) return "Now tap its suit.";
  return game.ranks[0].length === 1 ? "Tap the card that you hold." : "Tap your cards.";
}

function showFooter({ parts, place }) {
  const { table } = now;
  const total = (read) => parts.reduce((sum, part) => sum + read(part), 0);
  const worth = parts && total(({ state, scale }) => scale * state.step * state.worth[place]);
  const wins = parts?.[0].state.wins[place];
  const chance = wins === undefined ? "" : `, and wins ${wins}% of the time`;
  say("worth", Number.isFinite(worth) && `Before the deal, your seat is worth ${dollars(worth)}${chance}.`);
  const pots = {
    any: "Every pot plays alike.",
    rough: "Between the pots that were solved, the figures are estimates.",
  };
  say("rules", `${capital(table.rules)}. ${pots[table.pots] ?? ""}`);
  // A note that names dollars is true only of the pot and score that it was written for.
  const { pot, score } = table.notesAt;
  const atFirst = pot === now.view.pot && score.join() === now.view.score.join();
  say("notes", table.notes.filter((note) => atFirst || !note.includes("$")).join(" "));
  $("accuracy").textContent = table.accuracy;
}

function setPot(pot) {
  change(() => {
    now.typed = !isNaN(pot);
    return now.typed ? { pot } : {};
  });
}

/** A pot that is still the antes follows the number of players. */
function reseated(game, view, seats) {
  const weenie = game.tables.find((table) => table.seats === seats && table.weenie === view.weenie)
    ? view.weenie
    : game.tables.find((table) => table.seats === seats).weenie;
  const antes = (own) => game.tables[tableNumber(game, own)].antes;
  const pot = view.pot === antes(view) ? antes({ seats, weenie }) : view.pot;
  return { ...resized(game, view, seats), weenie, pot };
}

/** Another game, for the same players in the same seats if the page has that table. */
async function otherGame(view, number) {
  const game = await loadGame(number);
  const opening = { ...game.opening, game: number, hand: "" };
  now.typed = true;
  if (!game.tables.some(({ seats }) => seats === view.seats)) return opening;
  return { ...opening, ...reseated(game, opening, view.seats), seat: game.inTurn ? view.seat : 0 };
}

async function openAddress() {
  const asked = Number(addressed().get("game"));
  const number = cards[asked] ? asked : 0;
  now.typed = true;
  await show(viewFromAddress(number, await loadGame(number)), false);
}

/** Pass a menu's choice on as it is now, since the page may be redrawn before its turn comes. */
function onChoice(id, changes, anew = false) {
  $(id).onchange = ({ target: { value } }) => change((view) => changes(view, value), anew);
}

onChoice("game", (view, number) => otherGame(view, Number(number)), true);
onChoice("seats", (view, seats) => reseated(now.game, view, Number(seats)), true);
onChoice("weenie", (_, on) => ({ weenie: on === "true" }));
onChoice("position", (view, position) => movedTo(now.game, view, Number(position)));
onChoice("situation", (_, situation) => ({ situation }));
$("pot").oninput = () => setPot(typedDollars($("pot").value));
$("pot").onfocus = () => $("pot").select();
$("next").onclick = () => change((view) => nextDeal(now.game, view), true);
$("restart").onclick = () =>
  change(({ seats }) => ({ score: freshScore(now.game, seats), pot: now.table.antes }), true);
$("study").ontoggle = () => change(() => ({}));
addEventListener("hashchange", () => enqueue(openAddress));
enqueue(openAddress);
