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
  const pot = table.pots === "none" ? null : view.pot;
  const states = statesAround(ladder, pot);
  const [state] = states;
  const spots = ownSpots(game, state, place, view.before);
  const spot = nearestSpot(spots, view, view.seats);
  if (!spot) return { warnings: ["This page has no figures for your seat."] };
  const warnings = [
    state.key.join() !== key.join() &&
      `This page lacks these ${game.race.name}, so it answers for the nearest: ` +
        `${state.key.join(", ")}, where you have ${state.key[place]}.`,
    potWarning(ladder),
    state.unreached.includes(state.spots.get(spotId(spot))?.at) && game.unreached,
    table.missed && "These figures missed their target for accuracy: see the foot of the page.",
  ];
  return { ladder, states, pot, place, spots, spot, warnings };
}

function potWarning(ladder) {
  const [low, high, pot] = [ladder[0].pot, ladder.at(-1).pot, now.view.pot];
  if (["none", "any"].includes(now.table.pots) || (low <= pot && pot <= high)) return "";
  const held = low === high ? "only a pot of" : pot < low ? "pots from" : "pots up to";
  return `This page has ${held} ${dollars(pot < low ? low : high)}, so it plays as at that pot.`;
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
onChoice("situation", (_, situation) =>
  now.game.family === "rounds" ? { situation, before: [], hand: "" } : { situation },
);
$("pot").oninput = () => setPot(typedDollars($("pot").value));
$("pot").onfocus = () => $("pot").select();
$("next").onclick = () => change((view) => nextDeal(now.game, view), true);
$("restart").onclick = () =>
  change(({ seats }) => ({ score: freshScore(now.game, seats), pot: now.table.antes }), true);
$("study").ontoggle = () => change(() => ({}));
addEventListener("hashchange", () => enqueue(openAddress));
enqueue(openAddress);
